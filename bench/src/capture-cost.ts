import assert from 'node:assert/strict';
import { fastifyAudit } from '@annals/client/fastify';
import { outboxBus, startPostgres } from '@annals/testkit';
import emitters from 'eventemitter2';
import Fastify from 'fastify';
import type postgres from 'postgres';
import { entryOf, USER_AGENT } from './events.ts';
import { median, type Result, secondsFor, spread } from './measure.ts';

const REQUESTS = 2000;
const ROUNDS = 5;
const WAYS = {
  bare: 'One bare insert',
  event: 'Capture of a domain event',
  http: 'Capture of an http.* row',
} as const;

type Way = 'none' | keyof typeof WAYS;

/** The same route each way. It gives what sends one request. */
async function serve(way: Way, sql: postgres.Sql, cleanUp: AsyncDisposableStack): Promise<() => Promise<unknown>> {
  const app = cleanUp.use(Fastify());
  const events = new emitters.EventEmitter2();
  const entry = entryOf(0).toString();
  const actor = { id: 'admin-1', email: 'admin-1@example.com' };
  if (way === 'event' || way === 'http') await app.register(fastifyAudit, { outbox: sql, events, actor: () => actor });
  app.patch('/admin/discounts/:id', async () => {
    if (way === 'bare') await sql`INSERT INTO audit_outbox (entry) VALUES (${entry})`;
    if (way === 'event') events.emit('discount.updated', { id: 1, name: 'Sale', previousValue: 1000, newValue: 1500 });
    return { id: 1 };
  });
  const url = `${await app.listen({ host: '127.0.0.1', port: 0 })}/admin/discounts/1`;
  const headers = { 'content-type': 'application/json', 'user-agent': USER_AGENT };
  return async () => (await fetch(url, { method: 'PATCH', headers, body: '{"value":1500}' })).text();
}

export async function captureCost(): Promise<Result> {
  await using cleanUp = new AsyncDisposableStack();
  const outbox = cleanUp.use(await outboxBus(cleanUp.use(await startPostgres()).address));
  const ways = await Promise.all(
    (['none', ...Object.keys(WAYS)] as Way[]).map(async (way) => ({
      way,
      send: await serve(way, outbox.sql, cleanUp),
    })),
  );

  const rounds: Record<Way, number>[] = [];
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    const taken: Record<Way, number[]> = { none: [], bare: [], event: [], http: [] };
    for (let request = 0; request < REQUESTS; request++) {
      for (const { way, send } of ways) taken[way].push((await secondsFor(send)) * 1000);
    }
    assert.equal(await outbox.unsettled(), 3 * REQUESTS);
    await outbox.sql`TRUNCATE audit_outbox`;
    const { none, bare, event, http } = taken;
    if (round > 0) rounds.push({ none: median(none), bare: median(bare), event: median(event), http: median(http) });
  }
  const lineOf = (way: keyof typeof WAYS): string => {
    const added = rounds.map((round) => round[way] - round.none);
    const ratios = rounds.map((round) => (round[way] - round.none) / (round.bare - round.none));
    return `  ${`${WAYS[way]} adds, ms:`.padEnd(36)} ${spread(added, 2)}${way === 'bare' ? '' : `, in inserts: ${spread(ratios, 2)}`}`;
  };
  const alone = spread(
    rounds.map(({ none }) => none),
    2,
  );
  return {
    met: null,
    lines: [`A Fastify request that takes ${alone} ms with no audit`, lineOf('bare'), lineOf('event'), lineOf('http')],
  };
}
