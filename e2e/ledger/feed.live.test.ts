import { eventually, lacks, times } from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { event, freshLog, monthsAgo, store } from './log.fixture.ts';

describe.skipIf(lacks('clickhouse', 'postgres'))('the feed', () => {
  let log;
  let annals;
  beforeAll(async () => {
    log = await freshLog();
    annals = await log.serve();
  });
  afterAll(() => log[Symbol.asyncDispose]());

  const page = async (query, headers) => (await annals.request(`/v1/feed?${query}`, { headers })).body;
  const listEventIds = ({ data }) => data.map(({ eventId }) => eventId);

  async function fetchEndCursor() {
    await log.untilAtRest();
    return (await page('start=now')).nextCursor;
  }

  async function drain(cursor, query, headers) {
    await log.untilAtRest();
    const data = [];
    for (let next = { nextCursor: cursor, hasMore: true }; next.hasMore; data.push(...next.data))
      next = await page(`cursor=${next.nextCursor}&${query}`, headers);
    return { data };
  }

  test('returns each version of a row once, in the order of arrival, whatever the page size', async () => {
    const cursor = await fetchEndCursor();
    const sent = times(4500, (at) => event(`e${at}`, { occurredAt: monthsAgo((at % 3) + 1) }));
    for (const batch of [sent.slice(0, 3), sent.slice(3, 4400), sent.slice(4400), sent.slice(0, 2100)])
      await store(annals, batch);
    await store(annals, [{ ...sent[0], subject: 'revised' }]);
    const { data } = await drain(cursor, 'limit=700');
    expect(listEventIds({ data })).toEqual([...sent, sent[0]].map(({ eventId }) => eventId));
    expect([data[0], data.at(-1)]).toMatchObject([{ subject: null }, { subject: 'revised', revisionCount: 1 }]);
    expect(listEventIds(await page('limit=2'))).toEqual(['e0', 'e1']);
  });

  test('delivers an event that is a month late to a reader who is caught up and waiting', async () => {
    await store(annals, [event('today')]);
    const cursor = await fetchEndCursor();
    expect(await page(`cursor=${cursor}`)).toMatchObject({ data: [], hasMore: false });
    const waiting = page(`cursor=${cursor}&wait=60&format=ocsf`);
    await store(annals, [event('late', { occurredAt: monthsAgo(1) })]);
    expect((await waiting).data).toMatchObject([
      { time: Date.parse(monthsAgo(1)), metadata: { event_code: 'order.updated' } },
    ]);
  });

  test("is limited to the token's tenant, and leaves out the audit events of reads unless a filter asks for them", async () => {
    const { headers } = await annals.key({ scopes: ['audit:view'], tenantId: 'north' });
    const cursor = await fetchEndCursor();
    await store(
      annals,
      ['south', 'north', null].map((tenantId) => event(`of ${tenantId}`, { tenantId })),
    );
    await annals.request('/v1/events?actorId=ada');
    expect(listEventIds(await drain(cursor, '', headers))).toEqual(['of north']);
    expect(listEventIds(await drain(cursor, ''))).toEqual(['of south', 'of north', 'of null']);
    expect((await drain(cursor, 'eventType=AUDIT_LOG_READ&q=ada')).data[0]).toMatchObject({
      payload: { route: '/v1/events' },
    });
  });

  test('stops at a missing row, and offers a cursor that skips the gap', async () => {
    const cursor = await fetchEndCursor();
    await store(
      annals,
      ['before', 'missing', 'after'].map((eventId) => event(eventId)),
    );
    await log.untilAtRest();
    await log.mutate("audit_events DELETE WHERE event_id = 'missing'");
    const first = await page(`cursor=${cursor}`);
    const stuck = await page(`cursor=${first.nextCursor}`);
    expect([listEventIds(first), stuck.status, stuck.nextCursor]).toEqual([['before'], 503, undefined]);
    expect(listEventIds(await page(`cursor=${stuck.cursorPastGap}`))).toEqual(['after']);
  });

  test('answers a waiting reader with an empty page when Annals stops', async () => {
    const waiting = page(`cursor=${await fetchEndCursor()}&wait=60&actorId=nobody`);
    await eventually(async () =>
      expect(await log.sql`SELECT FROM annals.own_events WHERE body LIKE '%nobody%'`).toHaveLength(1),
    );
    expect([await annals.stop(), (await waiting).data]).toEqual([0, []]);
  });
});
