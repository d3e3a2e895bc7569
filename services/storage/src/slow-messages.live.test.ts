import { BUILT_IN_RULES, normalise } from '@annals/formats';
import { createLedgerParts } from '@annals/ledger';
import { createContext, Outage, readSettings, withTimeout } from '@annals/runtime';
import { ClickHouse, findShards, getClickHouseTarget, guardStores, Postgres } from '@annals/store';
import {
  ANNALS_LEDGER_KEY,
  Annals,
  annalsCommand,
  eventually,
  FaultyLink,
  freshStores,
  lacks,
  native,
  startShards,
  times,
  toBytes,
} from '@annals/testkit';
import { LedgerKey } from '@annals/tlog';
import { describe, expect, test } from 'vitest';
import { LocalStorage } from './local-storage.ts';

const TIMEOUT_MS = 2000;
const TOO_SLOW = { reason: 'store_rejected', message: expect.stringContaining('takes more than 2 s') };

/** ClickHouse would run a plain `if(condition, sleep(3), 0)` for every row. */
const sleepWhere = (condition) => `arraySum(arrayMap(x -> sleep(3 + ignore(x)), range(${condition})))`;

const events = (...ids) => ids.map((eventId) => native({ eventId }));

/** Opens a `LocalStorage` with a short time-out, and with a link to ClickHouse that a test can stall. */
async function openStorage(cluster) {
  await using cleanUp = new AsyncDisposableStack();
  const stores = cleanUp.use(await freshStores(cluster));
  const link = cleanUp.use(await FaultyLink.to(stores.env.ANNALS_CLICKHOUSE_URL));
  const settings = readSettings({ ...stores.env, ANNALS_CLICKHOUSE_URL: link.address, ANNALS_LOG_LEVEL: 'silent' });
  const clickhouse = cleanUp.adopt(new ClickHouse(getClickHouseTarget(settings)), (open) => open.close());
  const postgres = cleanUp.adopt(new Postgres({ url: settings.ANNALS_POSTGRES_URL }), (open) => open.close());
  guardStores({ clickhouse, postgres });
  await clickhouse.getServer();
  const parts = createLedgerParts({ clickhouse, postgres }, async () => [new LedgerKey(ANNALS_LEDGER_KEY)], settings);
  const storage = new LocalStorage(parts, () => ({ geo: null, device: null }), createContext(settings), TIMEOUT_MS);
  const encode = (message) => {
    const { records } = normalise('native', { body: toBytes(message) }, BUILT_IN_RULES);
    return storage.encode({ channel: 'outbox', address: 'audit_outbox', records });
  };
  const store = (messages) => storage.store(messages.map(encode));
  const opened = cleanUp.move();
  return {
    stores,
    link,
    clickhouse,
    store,
    /** Repeats the call after an outage, as an ingestor does. */
    storeWithRetries: (messages) => eventually(() => store(messages)),
    /**
     * Adds a column, as an operator might, that takes longer than the time-out to compute where the condition holds.
     */
    slowDown: (condition) =>
      stores.onEachShard((rows) => `ALTER TABLE ${rows} ADD COLUMN slow UInt8 MATERIALIZED ${sleepWhere(condition)}`),
    storedIds: async () =>
      (await stores.clickhouse('SELECT DISTINCT event_id FROM audit_events ORDER BY 1')).map((row) => row.event_id),
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
}

/** The first time-out is always an outage. The second call is the one that could blame a message. */
async function expectOnlyOutages(store, messages) {
  await expect(store(messages)).rejects.toThrow("didn't finish an insert");
  await expect(store(messages)).rejects.toThrow("didn't finish an insert");
}

describe.skipIf(lacks('clickhouse', 'postgres'))('an insert that times out', () => {
  test.concurrent('is split until the slow message is refused, also for a caller that stops waiting and asks again', async () => {
    await using log = await openStorage();
    await log.slowDown("event_id = 'slow'");
    const batch = events('a', 'b', 'slow', 'c', 'd');
    const impatiently = () => withTimeout(TIMEOUT_MS, log.store(batch), () => new Outage('no answer'));

    expect(await eventually(impatiently)).toEqual([null, null, TOO_SLOW, null, null]);
    expect(await log.storedIds()).toEqual(expect.arrayContaining(['a', 'b', 'c', 'd']));
  });

  test.concurrent('refuses a large message that came alone, stores its replay, and leaves a log that verifies', async () => {
    await using log = await openStorage();
    await log.storeWithRetries(events('earlier'));
    await log.slowDown("event_id = 'slow'");
    const slow = [native({ eventId: 'slow', context: { note: 'x'.repeat(100_000) } })];
    expect(await log.storeWithRetries(slow)).toEqual([TOO_SLOW]);

    await log.stores.clickhouse('ALTER TABLE audit_events DROP COLUMN slow');
    expect(await log.storeWithRetries(slow)).toEqual([null]);
    await using annals = await Annals.ready(log.stores.env);
    expect((await annals.events('eventType=order.updated')).map((row) => row.eventId).sort()).toEqual([
      'earlier',
      'slow',
    ]);
    await eventually(async () =>
      expect(await annalsCommand(['verify'], { ...log.stores.env, ANNALS_LEDGER_KEY })).toMatchObject({ code: 0 }),
    );
  });

  test.concurrent('refuses nothing if ClickHouse is slow for every row', async () => {
    await using log = await openStorage();
    await log.storeWithRetries(events('earlier'));
    await log.slowDown("event_id != ''");
    await expectOnlyOutages(log.store, events('a', 'b'));
  });

  test.concurrent('refuses nothing if ClickHouse is slow only for large inserts', async () => {
    await using log = await openStorage();
    await log.storeWithRetries(events('earlier'));
    await log.slowDown('rowNumberInBlock() >= 10');
    await expectOnlyOutages(log.store, [native({ eventId: 'bulk', entities: times(11, (id) => ({ id })) })]);
    expect(await log.storeWithRetries(events(...times(12, String)))).toEqual(Array(12).fill(null));
  });

  test.concurrent('refuses nothing if ClickHouse stalls during each attempt and recovers just after it', async () => {
    await using log = await openStorage();
    await log.storeWithRetries(events('earlier'));
    const abandoned = async () =>
      (await log.stores.sql`SELECT 1 FROM annals.ledger_entries WHERE state = 'abandoned'`).length;
    const ended = Promise.withResolvers();
    async function stallEachInsertOfRows(given) {
      for (let before = given; ; ) {
        if (await Promise.race([log.link.stallAt('audit_events ('), ended.promise])) return;
        await eventually(async () => expect(await abandoned()).toBeGreaterThan(before));
        before = await abandoned();
        log.link.mend();
      }
    }
    const stalling = stallEachInsertOfRows(await abandoned());
    await expectOnlyOutages(log.store, events('a')).finally(() => ended.resolve(true));
    await stalling;
  });

  test.concurrent('refuses nothing if only one shard is slow', async () => {
    await using cluster = await startShards();
    await using log = await openStorage(cluster);
    const all = events(...times(20, String));
    await log.storeWithRetries(all);
    const [first] = await log.stores.onEachShard((rows) => `SELECT event_id, hex(id) AS id FROM ${rows}`);
    expect(
      await findShards(
        log.clickhouse,
        first.map(({ id }) => id),
      ),
    ).toEqual(first.map(() => 0));

    // The new message has the id of a row that is on the first shard, so it goes there too.
    await log.slowDown('cityHash64(id) % 2 = 0');
    await expectOnlyOutages(log.store, [native({ eventId: first[0].event_id, subject: 'revised' })]);
  });
});
