import { Annals, freshStores, lacks, outboxBus } from '@annals/testkit';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { append } from './repository.ts';

describe.skipIf(lacks('clickhouse', 'postgres'))('append', () => {
  test("stores an entry with NUL, quotes or a huge integer, and doesn't abort the caller's transaction", async () => {
    await using stores = await freshStores();
    await using bus = await outboxBus();
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    const note = "a\0b'); DROP TABLE orders; -- \\ $1 \ud800";
    const entry = { eventType: 'order.placed', subject: 'n\0', payload: { note, total: 2n ** 64n } };
    await bus.sql`CREATE TABLE orders (id integer)`;
    await bus.sql.begin(async (tx) => {
      await append(entry, tx);
      await append([entry, entry], tx);
      await tx`INSERT INTO orders VALUES (1)`;
    });

    expect(await bus.sql`SELECT FROM orders`).toHaveLength(1);
    const row = { subject: 'n\0', payload: { note: note.toWellFormed() } };
    expect(await annals.untilEvents(3)).toMatchObject([row, row, row]);
    expect((await annals.request('/v1/events')).text).toContain('"total":18446744073709551616');
  });

  test('commits or rolls back with the transaction, with pg and with a plain function', async () => {
    await using bus = await outboxBus();
    await using cleanUp = new AsyncDisposableStack();
    const client = cleanUp.adopt(new pg.Client(bus.url), (open) => open.end());
    await client.connect();
    for (const ending of ['ROLLBACK', 'COMMIT']) {
      await client.query('BEGIN');
      await append({ eventType: `pg.${ending}`, payload: { password: 'hunter2' } }, client);
      await expect(append({ eventType: '' }, client)).rejects.toMatchObject({ reason: 'invalid_message' });
      await append({ eventType: `function.${ending}` }, (text, values) => client.query(text, values));
      await client.query(ending);
    }

    expect(await bus.entries()).toMatchObject([
      { eventType: 'pg.COMMIT', payload: { password: '[REDACTED]' } },
      { eventType: 'function.COMMIT' },
    ]);
    await expect(append({ eventType: 'a.b' })).rejects.toThrow('needs a database or transaction');
  });
});
