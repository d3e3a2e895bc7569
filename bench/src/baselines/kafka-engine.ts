// In this baseline, ClickHouse reads the topic itself, into a table with the same key, indexes and syncs as Annals'
// own. It doesn't check messages, redact them or keep a ledger.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { type KafkaBus, PARTITIONS } from '@annals/testkit';
import { untilSettled } from '../backlog.ts';
import { measureSeconds } from '../rounds.ts';
import { startServer } from '../server.ts';

const DATA_TYPE = `Tuple(entityName String, entityId String, operation String, oldValues String, newValues String,
  userId String, ip String, timestamp String)`;

const SELECT_ROWS = `SELECT topic.id AS event_id, sipHash128(topic.id) AS row_id, parseDateTime64BestEffort(data.timestamp) AS occurred_at,
    concat(data.entityName, '.', lower(data.operation)) AS event_type, lower(data.operation) AS action,
    data.userId AS actor_id, data.ip AS ip, data.entityName AS resource, data.entityId AS resource_id,
    concat('{"from":', data.oldValues, ',"to":', data.newValues, '}') AS changes, metadata, now64(6) AS received_at
  FROM topic`;

/** Returns the rows stored per second. */
export async function measureKafkaEngine(bus: KafkaBus, count: number): Promise<number> {
  await using server = await startServer({});
  const { runSql } = server;
  await runSql('CREATE TABLE from_kafka AS audit_events');
  await runSql(`CREATE TABLE topic (id String, metadata String, data ${DATA_TYPE})
    ENGINE = Kafka('${bus.env.ANNALS_KAFKA_BROKERS}', '${bus.address}', '${bus.group}', 'JSONEachRow')
    SETTINGS kafka_num_consumers = ${Math.min(availableParallelism(), PARTITIONS)}, kafka_thread_per_consumer = 1,
      kafka_max_block_size = 50000, kafka_flush_interval_ms = 500, kafka_poll_timeout_ms = 100`);
  const seconds = await measureSeconds(async () => {
    await runSql(
      `CREATE MATERIALIZED VIEW reader TO from_kafka AS SELECT row_id AS id, * EXCEPT row_id FROM (${SELECT_ROWS})`,
    );
    await untilSettled(bus);
  });
  assert.equal(Number(await (await runSql('SELECT uniqExact(id) FROM from_kafka')).text()), count);
  await runSql('DROP TABLE topic SYNC');
  return count / seconds;
}
