import assert from 'node:assert/strict';
import { fastifyAudit } from '@annals/client/fastify';
import { outboxBus, startPostgres } from '@annals/testkit';
import emitters from 'eventemitter2';
import Fastify from 'fastify';
import type postgres from 'postgres';
import { asNative } from '../data/messages.ts';
import { happening } from '../data/year.ts';
import { figure, median, type Report } from '../report.ts';
import { ROUNDS } from '../rounds.ts';

const REQUESTS = 2000;
const USER_AGENT = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';
const WAYS = {
  bare: 'One bare insert',
  event: 'Capture of a domain event',
  http: 'Capture of an http.* row',
} as const;

type Way = 'none' | keyof typeof WAYS;

interface Timing {
  /** Milliseconds until the answer had come. */
  answered: number;
  /** And until its entry was in the outbox. */
  written: number;
}

/** The same route each way. It gives what times one request. */
async function serve(way: Way, sql: postgres.Sql, cleanUp: AsyncDisposableStack): Promise<() => Promise<Timing>> {
  const app = cleanUp.use(Fastify());
  const events = new emitters.EventEmitter2();
  const entry = asNative(happening(1, 2)).toString();
  const actor = { id: 'admin-1', email: 'admin-1@example.com' };
  const captures = way === 'event' || way === 'http';
  if (captures) await app.register(fastifyAudit, { outbox: sql, events, actor: () => actor });
  app.patch('/admin/discounts/:id', async () => {
    if (way === 'bare') await sql`INSERT INTO audit_outbox (entry) VALUES (${entry})`;
    if (way === 'event') events.emit('discount.updated', { id: 1, name: 'Sale', previousValue: 1000, newValue: 1500 });
    return { id: 1 };
  });
  const url = `${await app.listen({ host: '127.0.0.1', port: 0 })}/admin/discounts/1`;
  const headers = { 'content-type': 'application/json', 'user-agent': USER_AGENT };
  return async () => {
    const began = performance.now();
    await (await fetch(url, { method: 'PATCH', headers, body: '{"value":1500}' })).text();
    const answered = performance.now() - began;
    if (captures) await app.audit.flush();
    return { answered, written: performance.now() - began };
  };
}

export async function capture(cleanUp: AsyncDisposableStack): Promise<Report> {
  const outbox = cleanUp.use(await outboxBus(cleanUp.use(await startPostgres()).address));
  const ways = await Promise.all(
    (['none', ...Object.keys(WAYS)] as Way[]).map(async (way) => ({
      way,
      send: await serve(way, outbox.sql, cleanUp),
    })),
  );

  const rounds: Record<Way, Timing[]>[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const taken: Record<Way, Timing[]> = { none: [], bare: [], event: [], http: [] };
    for (let request = 0; request < REQUESTS; request++) {
      for (const { way, send } of ways) taken[way].push(await send());
    }
    assert.equal(await outbox.unsettled(), 3 * REQUESTS);
    await outbox.sql`TRUNCATE audit_outbox`;
    // The first round only warms up.
    if (round > 0) rounds.push(taken);
  }
  const usual = (timings: Timing[], until: keyof Timing): number => median(timings.map((timing) => timing[until]));
  const added = (way: string, until: keyof Timing): number[] =>
    rounds.map((round) => usual(round[way as Way], until) - usual(round.none, until));
  return {
    title: 'What capture adds to a Fastify request, in ms',
    lines: [
      figure(
        'The request with no audit',
        rounds.map(({ none }) => usual(none, 'answered')),
      ),
      ...Object.entries(WAYS).flatMap(([way, name]) => [
        figure(`${name}, until answered`, added(way, 'answered')),
        figure('  until written', added(way, 'written')),
      ]),
    ],
  };
}
