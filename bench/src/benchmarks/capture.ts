import assert from 'node:assert/strict';
import { fastifyAudit } from '@annals/client/fastify';
import { outboxBus, startPostgres } from '@annals/testkit';
import emitters from 'eventemitter2';
import Fastify from 'fastify';
import type postgres from 'postgres';
import { encodeNative } from '../data/messages.ts';
import { generateEvent } from '../data/year.ts';
import { type BenchmarkReport, figure, median } from '../report.ts';
import { ROUNDS } from '../rounds.ts';

const REQUESTS = 2000;
const USER_AGENT = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';
const AUDIT_METHODS = {
  bare: 'One bare insert',
  event: 'Capture of a domain event',
  http: 'Capture of an http.* row',
} as const;

type AuditMethod = 'none' | keyof typeof AUDIT_METHODS;

interface Timing {
  /** The milliseconds until the answer arrived. */
  answered: number;
  /** The milliseconds until the request's entry was in the outbox. */
  written: number;
}

/** Starts an app whose one route is audited by this method. Returns a function that times one request. */
async function startApp(
  method: AuditMethod,
  sql: postgres.Sql,
  cleanUp: AsyncDisposableStack,
): Promise<() => Promise<Timing>> {
  const app = cleanUp.use(Fastify());
  const events = new emitters.EventEmitter2();
  const entry = encodeNative(generateEvent(1, 2)).toString();
  const actor = { id: 'admin-1', email: 'admin-1@example.com' };
  const captures = method === 'event' || method === 'http';
  if (captures) await app.register(fastifyAudit, { outbox: sql, events, actor: () => actor });
  app.patch('/admin/discounts/:id', async () => {
    if (method === 'bare') await sql`INSERT INTO audit_outbox (entry) VALUES (${entry})`;
    if (method === 'event')
      events.emit('discount.updated', { id: 1, name: 'Sale', previousValue: 1000, newValue: 1500 });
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

export async function measureCapture(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const outbox = cleanUp.use(await outboxBus(cleanUp.use(await startPostgres()).address));
  const apps = await Promise.all(
    (['none', ...Object.keys(AUDIT_METHODS)] as AuditMethod[]).map(async (method) => ({
      method,
      send: await startApp(method, outbox.sql, cleanUp),
    })),
  );

  const rounds: Record<AuditMethod, Timing[]>[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const timings: Record<AuditMethod, Timing[]> = { none: [], bare: [], event: [], http: [] };
    for (let request = 0; request < REQUESTS; request++) {
      for (const { method, send } of apps) timings[method].push(await send());
    }
    assert.equal(await outbox.unsettled(), 3 * REQUESTS);
    await outbox.sql`TRUNCATE audit_outbox`;
    // The first round only warms up.
    if (round > 0) rounds.push(timings);
  }
  const medianMs = (timings: Timing[], until: keyof Timing): number => median(timings.map((timing) => timing[until]));
  const added = (method: string, until: keyof Timing): number[] =>
    rounds.map((round) => medianMs(round[method as AuditMethod], until) - medianMs(round.none, until));
  return {
    title: 'What capture adds to a Fastify request, in ms',
    lines: [
      figure(
        'The request with no audit',
        rounds.map(({ none }) => medianMs(none, 'answered')),
      ),
      ...Object.entries(AUDIT_METHODS).flatMap(([method, name]) => [
        figure(`${name}, until answered`, added(method, 'answered')),
        figure('  until written', added(method, 'written')),
      ]),
    ],
  };
}
