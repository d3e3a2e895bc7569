import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { Annals, cloudEvent, eventually, freshStores, lacks, TOKEN, times } from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const SCAN = 'é'.repeat(3 * 2 ** 20);

describe.skipIf(lacks('clickhouse', 'postgres'))('with rows of 6 MiB', () => {
  let stores;
  let annals;
  beforeAll(async () => {
    stores = await freshStores();
    annals = await Annals.ready(stores.env);
    const events = [...'abcdef'].map((id) => cloudEvent({ id, data: { scan: SCAN } }));
    for (const batch of [events.slice(0, 3), events.slice(3)]) await annals.post('/v1/ingest/cloudevents', batch);
  });
  afterAll(async () => {
    await annals.kill();
    await stores[Symbol.asyncDispose]();
  });

  test('stepping offset by limit skips no row', async () => {
    const pages = [];
    for (const offset of [0, 5, 10]) {
      const { data, metadata } = (await annals.request(`/admin/audit?order=asc&limit=5&offset=${offset}`)).body;
      expect(data.every(({ payload }) => payload.scan === SCAN)).toBe(true);
      pages.push([data.map(({ eventId }) => eventId).join(''), metadata.total, metadata.hasMore]);
    }
    expect(pages).toEqual([
      ['abcde', 6, true],
      ['f', 6, false],
      ['', 6, false],
    ]);
  });

  test('every client gets an answer before any of them reads, even if the answers do not all fit in memory', async () => {
    const [{ id }] = await annals.events('eventId=a');
    await eventually(async () => expect((await annals.request('/v1/feed?limit=1')).body.data).toHaveLength(1));
    const paths = ['/v1/events?limit=1', '/v1/feed?limit=1', '/v1/audit-logs?limit=1', `/v1/events/${id}`];
    const ask = (at) => once(get(annals.url + paths[at % 4], { headers: { 'x-api-token': TOKEN } }), 'response');

    for (const [answer] of await Promise.all(times(8, ask))) {
      expect(JSON.stringify(await json(answer)).includes(SCAN)).toBe(true);
    }
  });
});
