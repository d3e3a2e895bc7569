// An audit log in one Postgres table, with an index for each list that Annals has one for, but none for words.
// It neither redacts nor keeps a ledger.
import assert from 'node:assert/strict';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freshDatabase, type LocalServer, startPostgres } from '@annals/testkit';
import { AckPolicy, type JsMsg } from '@nats-io/jetstream';
import type { NatsBacklog } from '../backlog.ts';
import { ACK_EVERY, consumed, PULL } from './nats-consumers.ts';

const TABLE = `
  CREATE TABLE audit_log (
    id uuid PRIMARY KEY, occurred_at timestamptz NOT NULL, received_at timestamptz NOT NULL DEFAULT now(),
    type text, source text, tenant_id text, actor_id text, resource_id text, data_subject_id text, data jsonb);
  CREATE INDEX ON audit_log (occurred_at);
  CREATE INDEX ON audit_log (tenant_id, occurred_at);
  CREATE INDEX ON audit_log (actor_id, occurred_at);
  CREATE INDEX ON audit_log (resource_id, occurred_at);
  CREATE INDEX ON audit_log (data_subject_id, occurred_at) WHERE data_subject_id IS NOT NULL`;

const insertFrom = (events: string): string => `
  INSERT INTO audit_log (id, occurred_at, type, source, tenant_id, actor_id, resource_id, data_subject_id, data)
  SELECT id, time, type, source, tenantid, actorid, subject, data->>'patientId', data FROM ${events}
    AS event(id uuid, time timestamptz, type text, source text, tenantid text, actorid text, subject text, data jsonb)
  ON CONFLICT DO NOTHING`;

export interface Way {
  rowsACommit: number;
  connections: number;
  insert: string;
  parameterOf(messages: JsMsg[]): string;
}

export const ROW_BY_ROW: Way = {
  rowsACommit: 1,
  connections: 32,
  insert: insertFrom('jsonb_to_record($1::text::jsonb)'),
  parameterOf: ([message]) => message?.string() ?? '',
};

export const BATCHED: Way = {
  rowsACommit: ACK_EVERY,
  connections: 4,
  insert: insertFrom('jsonb_to_recordset($1::text::jsonb)'),
  parameterOf: (messages) => `[${messages.map((message) => message.string())}]`,
};

/** With memory for the whole table, and no checkpoint within a round. Commits are synced. */
export function startTunedPostgres(): Promise<LocalServer> {
  return startPostgres((data) =>
    appendFile(join(data, 'postgresql.conf'), 'shared_buffers = 1GB\nmax_wal_size = 16GB\ncheckpoint_timeout = 1h\n'),
  );
}

export async function intoPostgres(
  backlog: NatsBacklog,
  server: LocalServer,
  { rowsACommit, connections, insert, parameterOf }: Way,
): Promise<{ rate: number; bytesARow: number }> {
  const { sql } = await freshDatabase(server.address, connections);
  await sql.unsafe(TABLE);
  const rate = await consumed(backlog, AckPolicy.Explicit, async (consumer) => {
    const messages = await consumer.consume(PULL);
    const iterator = messages[Symbol.asyncIterator]();
    let left = backlog.count;
    async function work(): Promise<void> {
      while (left > 0) {
        const size = Math.min(rowsACommit, left);
        left -= size;
        const batch: JsMsg[] = [];
        while (batch.length < size) batch.push((await iterator.next()).value);
        await sql.unsafe(insert, [parameterOf(batch)], { prepare: true });
        for (const message of batch) message.ack();
      }
    }
    await Promise.all(Array.from({ length: connections }, work));
    messages.stop();
  });
  const [table] = await sql`SELECT count(*) AS rows, pg_total_relation_size('audit_log') AS bytes FROM audit_log`;
  assert.equal(Number(table?.rows), backlog.count);
  // Its vacuum and checkpoint would otherwise take time from whoever is next.
  await sql`DROP TABLE audit_log`;
  await sql.end();
  return { rate, bytesARow: Number(table?.bytes) / backlog.count };
}
