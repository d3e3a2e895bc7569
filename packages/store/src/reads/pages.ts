// A page is read in two steps, since FINAL is several times slower. The first finds which rows are on it, by any of
// their versions. The second fetches every version of those, because the one that readers get needn't match the filters.
import { buildFilterTree, compileTree, type Filters } from '@annals/filter';
import { MIB } from '@annals/record';
import { Parameters } from '../clickhouse/parameters.ts';
import { periodClauses } from './filters.ts';
import { comparedTo, KEY, type RowKey } from './row-key.ts';
import { rowsIn, type Version } from './rows.ts';
import type { View } from './view.ts';
import { type Window, windowsOf } from './windows.ts';

const PAGE_BYTES = 16 * MIB;
/** Room for what surrounds the rows, a cursor of the greatest length included. */
const ENVELOPE_BYTES = 16 * 1024;

/** The first window holds about this many rows for each that is wanted, which ClickHouse reads in a few milliseconds. */
const ROWS_PER_KEY = 400;

export interface PageRequest {
  filters: Filters;
  order: 'asc' | 'desc';
  limit: number;
  /** The last row of the page before. */
  after?: RowKey | undefined;
  /** Lists one row for all those of a bulk event that pass the filters. */
  collapse?: boolean | undefined;
}

export interface Page {
  /** Each as JSON. */
  rows: string[];
  /** Where the next page begins, if there is one. */
  last: RowKey | null;
}

export type Render = (version: Version, revisionCount: number) => string;

interface SizedKey extends RowKey {
  bytes: number;
}

type SelectedKey = [occurredAt: number, eventId: string, id: string, bytes: number];

const keyOf = ([occurredAt, eventId, id, bytes]: SelectedKey): SizedKey => ({ occurredAt, eventId, id, bytes });

/** The time that is left after a page, with its last millisecond. */
const restOf = ({ after, order }: PageRequest): Window =>
  !after ? {} : order === 'asc' ? { from: after.occurredAt } : { to: after.occurredAt + 1 };

/** Of a bulk event, the row with the least id. It is chosen whatever the cursor, so no later page chooses another, and whatever the shard. */
function standsForItsEvent(view: View, bound: Parameters, request: PageRequest, window: Window): string {
  const bulk = ['entity_count > 1', ...periodClauses(window, bound), ...periodClauses(restOf(request), bound)];
  return `entity_count = 1 OR (occurred_at, id) GLOBAL IN (
    SELECT occurred_at, min(id) ${view.matching(bound, request.filters, bulk)} GROUP BY occurred_at, tenant_id, producer, event_id)`;
}

async function selectKeys(view: View, request: PageRequest, window: Window): Promise<SizedKey[]> {
  const { filters, order, limit, after, collapse } = request;
  const bound = new Parameters();
  const more = [...comparedTo(bound, order === 'asc' ? '>' : '<', after), ...periodClauses(window, bound)];
  if (collapse) more.push(standsForItsEvent(view, bound, request, window));
  const query = `SELECT ${KEY}, free_text_bytes ${view.matching(bound, filters, more)}
    ORDER BY occurred_at ${order}, event_id ${order}, id ${order} LIMIT ${bound.bind('UInt32', limit)}`;
  return (await view.select<SelectedKey>(query, bound)).map(keyOf);
}

/** Up to `limit` different keys. Copies of a row are neighbours, so it reads a little extra and skips them. */
async function distinctKeys(view: View, request: PageRequest): Promise<SizedKey[]> {
  const { filters, order, after } = request;
  const within = { ...filters, ...restOf(request) };
  const keys: SizedKey[] = [];
  for (const window of windowsOf(await view.months(), order, within, request.limit * ROWS_PER_KEY)) {
    for (let limit = request.limit * 2; keys.length < request.limit; limit = Math.min(limit * 4, 50_000)) {
      const found = await selectKeys(view, { ...request, limit, after: keys.at(-1) ?? after }, window);
      for (const key of found) {
        const previous = keys.at(-1);
        if (previous?.id !== key.id || previous.occurredAt !== key.occurredAt) keys.push(key);
        else previous.bytes = Math.max(previous.bytes, key.bytes);
      }
      if (found.length < limit) break;
    }
  }
  return keys.slice(0, request.limit);
}

/** As many as may fit in a page, and always one. */
function cutToSize(keys: SizedKey[]): SizedKey[] {
  let bytes = 0;
  return keys.filter((key, index) => {
    bytes += key.bytes;
    return index === 0 || bytes <= PAGE_BYTES;
  });
}

export async function listRows(view: View, request: PageRequest, render: Render): Promise<Page> {
  const candidates = await distinctKeys(view, { ...request, limit: request.limit + 1 });
  const keys = cutToSize(candidates.slice(0, request.limit));
  if (keys.length === 0) return { rows: [], last: null };
  view.claimMemory(keys.reduce((sum, key) => sum + key.bytes, 0));

  const bound = new Parameters();
  const times = keys.map((key) => key.occurredAt);
  const { tenantId } = request.filters;
  const source = view.where(bound, [
    `occurred_at BETWEEN ${bound.time(Math.min(...times))} AND ${bound.time(Math.max(...times))}`,
    `id IN ${bound.ids(keys.map((key) => key.id))}`,
    compileTree(buildFilterTree({ tenantId }), bound),
  ]);
  const wanted = new Map(keys.map((key) => [key.id + key.occurredAt, key]));
  const page: Page = { rows: [], last: null };
  let bytes = ENVELOPE_BYTES;
  for await (const rows of rowsIn(view, bound, source, request.order)) {
    for (const [version, ...revisions] of rows) {
      const key = wanted.get(version.id + version.facts.occurredAt);
      if (!key) continue;
      const json = render(version, revisions.length);
      bytes += Buffer.byteLength(json) + 1;
      if (bytes > PAGE_BYTES && page.rows.length > 0) return page;
      page.rows.push(json);
      page.last = key;
    }
  }
  return { rows: page.rows, last: (candidates.length > keys.length && keys.at(-1)) || null };
}

/** The key of the row at this place in the list, from 0. */
export async function keyAt(view: View, { filters, order }: PageRequest, place: number): Promise<RowKey | undefined> {
  const bound = new Parameters();
  const query = `SELECT ${KEY}, 0 ${view.matching(bound, filters)} GROUP BY occurred_at, event_id, id
    ORDER BY occurred_at ${order}, event_id ${order}, id ${order} LIMIT 1 OFFSET ${bound.bind('UInt64', place)}`;
  return (await view.select<SelectedKey>(query, bound)).map(keyOf)[0];
}

export async function countRows(view: View, filters: Filters): Promise<number> {
  const bound = new Parameters();
  // Unlike `uniqExact`, grouping can spill to disk.
  const [counted] = await view.select<[number]>(
    `SELECT count() FROM (SELECT 1 ${view.matching(bound, filters)} GROUP BY id, occurred_at)`,
    bound,
  );
  return counted?.[0] ?? 0;
}
