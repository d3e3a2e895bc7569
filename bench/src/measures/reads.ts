import assert from 'node:assert/strict';
import type { Filters } from '@annals/filter';
import { ClickHouse, listRows, type Parameters, View } from '@annals/store';
import { A_SMALL_TENANT, AN_ACTOR, BUSIEST_TENANT, PLANTED } from '../data/year.ts';
import { figure, type Line, median, type Report, ratio, show } from '../report.ts';
import { alternate, secondsFor } from '../rounds.ts';
import { type Served, serve } from '../served.ts';
import { storedYear } from '../stored-year.ts';

const [SHORT, LONG] = [1_000_000, 10_000_000];
const DEPTH = 500_000;
const PAGE = 50;
const READS_PER_ROUND = 5;

/** It gives how many rows it got. */
type Read = () => Promise<number>;

/** The usual milliseconds of a read. ClickHouse would remember which granules a repeated one needs, so it is made to forget. */
async function timed({ ask }: Served, read: Read, rows: number): Promise<number> {
  const taken: number[] = [];
  while (taken.length < READS_PER_ROUND) {
    await ask('SYSTEM DROP QUERY CONDITION CACHE');
    taken.push(1000 * (await secondsFor(async () => assert.equal(await read(), rows))));
  }
  return median(taken);
}

/** How a baseline differs from the list as the query service reads it. */
interface Variant {
  rewrite?: (query: string) => string;
  /** It looks through the whole table at once, and not in growing periods. */
  isWhole?: boolean;
}

function listOf(clickhouse: ClickHouse, filters: Filters, { rewrite = String, isWhole }: Variant = {}): Read {
  class Varied extends View {
    override async listMonths(): ReturnType<View['listMonths']> {
      return isWhole ? [] : super.listMonths();
    }

    override stream<Row>(query: string, bound: Parameters): AsyncGenerator<Row[]> {
      return super.stream(rewrite(query), bound);
    }
  }
  const view = new Varied(clickhouse, null, { seconds: null, megabytes: 4096, signal: new AbortController().signal });
  return async () => (await listRows(view, { filters, order: 'desc', limit: PAGE }, ({ id }) => id)).rows.length;
}

const withFinal = (query: string): string =>
  `${query.replaceAll(/\.audit_events +WHERE/g, '.audit_events FINAL WHERE')} SETTINGS do_not_merge_across_partitions_select_final = 1`;
const withoutIndexes = (query: string): string =>
  `${query} SETTINGS use_skip_indexes = 0, query_plan_direct_read_from_text_index = 0`;

/** Each read that should cost the same however long the log is, with how many rows it gives. */
async function pathsIn({ annals }: Served): Promise<[name: string, path: string, rows: number][]> {
  const { body } = await annals.request(`/admin/audit?limit=1&offset=${DEPTH}`);
  const [{ id, occurredAt }] = body.data as [{ id: string; occurredAt: string }];
  const { nextCursor } = (await annals.request(`/v1/events?limit=1&to=${occurredAt}`)).body;
  const list = `/v1/events?limit=${PAGE}`;
  return [
    ['First page, all tenants', list, PAGE],
    ['First page, the busiest tenant', `${list}&tenantId=${BUSIEST_TENANT}`, PAGE],
    ['First page, a small tenant', `${list}&tenantId=${A_SMALL_TENANT}`, PAGE],
    ['First page, an idle tenant', `${list}&tenantId=${PLANTED.tenant.text}`, PLANTED.tenant.events],
    [`A page ${show(DEPTH)} rows deep`, `${list}&cursor=${nextCursor}`, PAGE],
    ['One row by id', `/v1/events/${id}`, 1],
    ["An entity's history", `${list}&resourceId=${PLANTED.entity.text}`, PLANTED.entity.events],
    ["An actor's history", `${list}&actorId=${AN_ACTOR}`, PAGE],
    ["A person's history", `${list}&dataSubjectId=${PLANTED.person.text}`, PAGE],
  ];
}

export async function reads(cleanUp: AsyncDisposableStack): Promise<Report> {
  const folders = [await storedYear(cleanUp, SHORT), await storedYear(cleanUp, LONG)];
  const [short, long] = [cleanUp.use(await serve({}, folders[0])), cleanUp.use(await serve({}, folders[1]))];
  await Promise.all([short.annals.untilReady(), long.annals.untilReady()]);
  const lines: Line[] = [];

  const overHttp = (served: Served, path: string, rows: number) => (): Promise<number> =>
    timed(served, async () => [(await served.annals.request(path)).body.data ?? []].flat().length, rows);
  const inShort = await pathsIn(short);
  for (const [at, [name, path, rows]] of (await pathsIn(long)).entries()) {
    const both = { ours: overHttp(long, path, rows), other: overHttp(short, inShort[at]?.[1] ?? '', rows) };
    const { ours, other } = await alternate(name, both);
    lines.push(figure(name, ours), figure(`  at ${show(SHORT)} rows`, other));
    lines.push(ratio('  times slower', ours, other, { atMost: 2 }));
  }

  const clickhouse = cleanUp.adopt(new ClickHouse(long.clickhouse), (opened) => opened.close());
  const bySql = (filters: Filters, rows: number, variant?: Variant) => (): Promise<number> =>
    timed(long, listOf(clickhouse, filters, variant), rows);
  for (const [whose, filters] of Object.entries({ 'all tenants': {}, 'one tenant': { tenantId: [BUSIEST_TENANT] } })) {
    const { ours, final, whole } = await alternate('FINAL', {
      ours: bySql(filters, PAGE),
      final: bySql(filters, PAGE, { rewrite: withFinal }),
      whole: bySql(filters, PAGE, { rewrite: withFinal, isWhole: true }),
    });
    lines.push(figure(`First page's SQL, ${whose}`, ours));
    lines.push(figure('  with FINAL', final), ratio('  times faster', final, ours, { atLeast: 4 }));
    lines.push(figure('  with FINAL and no periods', whole), ratio('  times faster', whole, ours));
  }

  const { text, events } = PLANTED.word;
  const { ours, other } = await alternate('A rare word', {
    ours: bySql({ q: [text] }, events),
    other: bySql({ q: [text] }, events, { rewrite: withoutIndexes }),
  });
  lines.push(figure("A rare word's SQL", ours), figure('  with indexes off', other));
  lines.push(ratio('  times faster', other, ours, { atLeast: 10 }));
  return { title: `Reads at ${show(LONG)} rows, in ms`, lines };
}
