// This baseline is an audit log in one Postgres table. It has an index for each list that Annals has an index for,
// except the search for words. It doesn't redact messages or keep a ledger.
import assert from 'node:assert/strict';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freshDatabase, type LocalServer, startPostgres } from '@annals/testkit';
import { AckPolicy, type JsMsg } from '@nats-io/jetstream';
import type { NatsBacklog } from '../backlog.ts';
import { ACK_EVERY, measureConsumer, PULL } from './nats-consumers.ts';

const CREATE_TABLE = `
  CREATE TABLE audit_log (
    id uuid PRIMARY KEY, occurred_at timestamptz NOT NULL, received_at timestamptz NOT NULL DEFAULT now(),
    type text, source text, tenant_id text, actor_id text, resource_id text, data_subject_id text, data jsonb);
  CREATE INDEX ON audit_log (occurred_at);
  CREATE INDEX ON audit_log (tenant_id, occurred_at);
  CREATE INDEX ON audit_log (actor_id, occurred_at);
  CREATE INDEX ON audit_log (resource_id, occurred_at);
  CREATE INDEX ON audit_log (data_subject_id, occurred_at) WHERE data_subject_id IS NOT NULL`;

const buildInsert = (events: string): string => `
  INSERT INTO audit_log (id, occurred_at, type, source, tenant_id, actor_id, resource_id, data_subject_id, data)
  SELECT id, time, type, source, tenantid, actorid, subject, data->>'patientId', data FROM ${events}
    AS event(id uuid, time timestamptz, type text, source text, tenantid text, actorid text, subject text, data jsonb)
  ON CONFLICT DO NOTHING`;

export interface InsertStrategy {
  rowsPerCommit: number;
  connections: number;
  insert: string;
  buildParameter(messages: JsMsg[]): string;
}

export const ROW_BY_ROW: InsertStrategy = {
  rowsPerCommit: 1,
  connections: 32,
  insert: buildInsert('jsonb_to_record($1::text::jsonb)'),
  buildParameter: ([message]) => message?.string() ?? '',
};

export const BATCHED: InsertStrategy = {
  rowsPerCommit: ACK_EVERY,
  connections: 4,
  insert: buildInsert('jsonb_to_recordset($1::text::jsonb)'),
  buildParameter: (messages) => `[${messages.map((message) => message.string())}]`,
};

/** Starts a Postgres that has memory for the whole table, and runs no checkpoint during a round. Commits are synced. */
export function startTunedPostgres(): Promise<LocalServer> {
  return startPostgres((data) =>
    appendFile(join(data, 'postgresql.conf'), 'shared_buffers = 1GB\nmax_wal_size = 16GB\ncheckpoint_timeout = 1h\n'),
  );
}

export async function measurePostgres(
  backlog: NatsBacklog,
  server: LocalServer,
  { rowsPerCommit, connections, insert, buildParameter }: InsertStrategy,
): Promise<{ rate: number; bytesPerRow: number }> {
  const { sql } = await freshDatabase(server.address, connections);
  await sql.unsafe(CREATE_TABLE);
  const rate = await measureConsumer(backlog, AckPolicy.Explicit, async (consumer) => {
    const messages = await consumer.consume(PULL);
    const iterator = messages[Symbol.asyncIterator]();
    let left = backlog.count;
    async function work(): Promise<void> {
      while (left > 0) {
        const size = Math.min(rowsPerCommit, left);
        left -= size;
        const batch: JsMsg[] = [];
        while (batch.length < size) batch.push((await iterator.next()).value);
        await sql.unsafe(insert, [buildParameter(batch)], { prepare: true });
        for (const message of batch) message.ack();
      }
    }
    await Promise.all(Array.from({ length: connections }, work));
    messages.stop();
  });
  const [table] = await sql`SELECT count(*) AS rows, pg_total_relation_size('audit_log') AS bytes FROM audit_log`;
  assert.equal(Number(table?.rows), backlog.count);
  // The table's vacuum and checkpoint would otherwise take CPU time from the next contender.
  await sql`DROP TABLE audit_log`;
  await sql.end();
  return { rate, bytesPerRow: Number(table?.bytes) / backlog.count };
}
