// A log of a test's own: its stores, its data folder, and what an admin or an auditor can do with them.
import assert from 'node:assert/strict';
import { createLedgerParts, planVerification } from '@annals/ledger';
import { readSettings } from '@annals/runtime';
import { ClickHouse, clickhouseTarget, Postgres } from '@annals/store';
import {
  ANNALS_LEDGER_KEY,
  Annals,
  annalsCommand,
  eventually,
  freshStores,
  minutesAgo,
  native,
  removeFolder,
  scratchFolder,
} from '@annals/testkit';
import { LedgerKey } from '@annals/tlog';

const CLICKHOUSE_TABLES = ['audit_events', 'leaves', 'stubs', 'marks', 'tree_heads'];

/** The middle of a month, so that it is the same one all through a test. */
export function monthsAgo(months) {
  const now = new Date(minutesAgo(0));
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - months, 15)).toISOString();
}

export const event = (eventId, fields = {}) => native({ eventId, ...fields });

/** SQL for a row's `id`. */
export const toSqlId = (uuid) => `toFixedString(unhex('${uuid.replaceAll('-', '')}'), 16)`;

export async function store(annals, events) {
  const { status, text } = await annals.post('/v1/ingest/native', events);
  assert.equal(status, 200, text);
}

export const eventIds = async (annals, query = 'channel=http') =>
  (await annals.events(query)).map(({ eventId }) => eventId).sort();

/** Waits for the job that a POST began. */
export function untilCompleted(annals, { status, headers, text }) {
  assert.equal(status, 202, text);
  return eventually(async () => {
    const { body, text } = await annals.request(headers.get('location'));
    assert.equal(body.status, 'completed', text);
    return body;
  });
}

export async function freshLog(settings = {}, where = undefined) {
  const cleanUp = new AsyncDisposableStack();
  const stores = cleanUp.use(await freshStores(where));
  const folder = cleanUp.adopt(await scratchFolder('log'), removeFolder);
  const env = { ...stores.env, ANNALS_DATA_DIR: folder, ANNALS_ERASURE_ENABLED: 'true', ...settings };
  const { sql, clickhouse } = stores;
  const postgresTables = async () =>
    (await sql`SELECT tablename FROM pg_tables WHERE schemaname = 'annals' ORDER BY 1 DESC`).map(
      ({ tablename }) => tablename,
    );

  return {
    env,
    folder,
    sql,
    clickhouse,
    onEachShard: stores.onEachShard,
    postgresTables,
    /** Runs a statement that rewrites parts, to its end. */
    mutate: (statement) => clickhouse(`ALTER TABLE ${statement} SETTINGS mutations_sync = 1`),
    serve: async (more = {}, ...roles) => cleanUp.use(await Annals.ready({ ...env, ...more }, ...roles)),
    start: async (more = {}, ...roles) => cleanUp.use(await Annals.start({ ...env, ...more }, ...roles)),
    command: (args, more = {}) => annalsCommand(args, { ...env, ...more }),

    /** What `annals verify` finds, without starting a process for it. */
    async findings(secrets = [ANNALS_LEDGER_KEY]) {
      const own = {
        clickhouse: new ClickHouse(clickhouseTarget(readSettings(env))),
        postgres: new Postgres({ url: env.ANNALS_POSTGRES_URL }),
      };
      try {
        const parts = createLedgerParts(
          own,
          async () => secrets.map((secret) => new LedgerKey(secret)),
          readSettings(env),
        );
        const found = [];
        for (const step of (await planVerification(parts, {}, [], new AbortController().signal)).steps)
          for await (const progress of step()) found.push(...progress.found);
        return found;
      } finally {
        await Promise.all([own.clickhouse.close(), own.postgres.close()]);
      }
    },

    /** Waits until Annals' own events are rows, no job runs, and a checkpoint covers every entry. */
    untilAtRest: () =>
      eventually(async () => {
        const [{ busy, size, checkpoint }] = await sql`
          SELECT checkpoint, (SELECT count(*)::integer FROM annals.ledger_entries) AS size,
            EXISTS (SELECT FROM annals.own_events WHERE storage_due IS NOT NULL)
              OR EXISTS (SELECT FROM annals.removal_jobs WHERE status IN ('queued', 'running')) AS busy
          FROM annals.ledger`;
        assert.deepEqual([busy, Number(checkpoint?.split('\n')[1])], [false, size]);
        return checkpoint;
      }),

    /** Copies both stores. What it returns puts them back, or only those that are named. */
    async backUp(name) {
      const tables = await postgresTables();
      await sql.unsafe(
        `CREATE SCHEMA ${name}; ${tables.map((table) => `CREATE TABLE ${name}.${table} AS TABLE annals.${table};`).join('')}`,
      );
      for (const table of CLICKHOUSE_TABLES) await clickhouse(`CREATE TABLE ${name}_${table} CLONE AS ${table}`);
      return async (which = ['postgres', 'clickhouse']) => {
        const refill = tables.map(
          (table) => `INSERT INTO annals.${table} OVERRIDING SYSTEM VALUE TABLE ${name}.${table};`,
        );
        if (which.includes('postgres'))
          await sql.begin((inner) =>
            inner.unsafe(`TRUNCATE ${tables.map((table) => `annals.${table}`)}; ${refill.join('')}`),
          );
        for (const table of which.includes('clickhouse') ? CLICKHOUSE_TABLES : []) {
          await clickhouse(`DROP TABLE ${table} SYNC`);
          await clickhouse(`CREATE TABLE ${table} CLONE AS ${name}_${table}`);
        }
      };
    },

    [Symbol.asyncDispose]: () => cleanUp.disposeAsync(),
  };
}
