// A page is read in two steps, since FINAL is several times slower. The first finds which rows are on it, by any of
// their versions. The second fetches every version of those, because the one that readers get needn't match the filters.
import { MIB } from '@annals/record';
import type { ClickHouse } from './connection.ts';
import { conditionsOf, type Filters } from './filters.ts';
import { selectVersions, type Version } from './versions.ts';

const PAGE_BYTES = 16 * MIB;

/** A row's place in the order of a list. */
export interface RowKey {
  occurredAt: number;
  eventId: string;
  /** 32 hex digits. */
  id: string;
}

export interface PageRequest {
  filters: Filters;
  order: 'asc' | 'desc';
  limit: number;
  /** The last row of the page before. */
  after?: RowKey | undefined;
}

export interface Page {
  rows: { version: Version; revisionCount: number }[];
  /** Where the next page begins, if there is one. */
  last: RowKey | null;
}

interface SizedKey extends RowKey {
  bytes: number;
}

async function selectKeys(clickhouse: ClickHouse, { filters, order, limit, after }: PageRequest): Promise<SizedKey[]> {
  const where = conditionsOf(filters);
  if (after) {
    const beyond = order === 'asc' ? '>' : '<';
    const time = where.time(after.occurredAt);
    // The first clause says nothing new, but an index can use it.
    where.add(`occurred_at ${beyond}= ${time}`);
    where.add(
      `(occurred_at, event_id, id) ${beyond} (${time}, ${where.bind('String', after.eventId)}, ${where.id(after.id)})`,
    );
  }
  const keys = await clickhouse.select<Omit<SizedKey, 'id'> & { hexId: string }>(
    `SELECT toUnixTimestamp64Milli(occurred_at) AS occurredAt, event_id AS eventId, lower(hex(id)) AS hexId,
            free_text_bytes AS bytes
     FROM ${clickhouse.database}.audit_events
     WHERE ${where.sql}
     ORDER BY occurred_at ${order}, event_id ${order}, id ${order}
     LIMIT ${where.bind('UInt32', limit)}`,
    where.parameters,
  );
  return keys.map(({ hexId, ...key }) => ({ ...key, id: hexId }));
}

/** Up to `limit` different keys. Copies of a row are neighbours, so it reads a little extra and skips them. */
async function distinctKeys(clickhouse: ClickHouse, request: PageRequest): Promise<SizedKey[]> {
  const keys: SizedKey[] = [];
  for (let limit = request.limit * 2; keys.length < request.limit; limit = Math.min(limit * 4, 50_000)) {
    const found = await selectKeys(clickhouse, { ...request, limit, after: keys.at(-1) ?? request.after });
    for (const key of found) {
      const previous = keys.at(-1);
      if (previous?.id !== key.id || previous.occurredAt !== key.occurredAt) keys.push(key);
      else previous.bytes = Math.max(previous.bytes, key.bytes);
    }
    if (found.length < limit) break;
  }
  return keys.slice(0, request.limit);
}

/** As many as fit in a page, and always one. */
function cutToSize(keys: SizedKey[]): SizedKey[] {
  let bytes = 0;
  return keys.filter((key, index) => {
    bytes += key.bytes;
    return index === 0 || bytes <= PAGE_BYTES;
  });
}

export async function listRows(clickhouse: ClickHouse, request: PageRequest): Promise<Page> {
  const candidates = await distinctKeys(clickhouse, { ...request, limit: request.limit + 1 });
  const keys = cutToSize(candidates.slice(0, request.limit));
  if (keys.length === 0) return { rows: [], last: null };

  const times = keys.map((key) => key.occurredAt);
  // Versions of a row share their tenant and event id, so those filters can stay and narrow the read.
  const { tenantId, eventId } = request.filters;
  const where = conditionsOf({ tenantId, eventId, from: Math.min(...times), to: Math.max(...times) + 1 });
  where.add(`id IN ${where.ids(keys.map((key) => key.id))}`);
  const versions = Map.groupBy(await selectVersions(clickhouse, where), ({ id, facts }) => id + facts.occurredAt);

  const rows = keys.flatMap(({ id, occurredAt }) => {
    const all = versions.get(id + occurredAt) ?? [];
    return all.slice(-1).map((version) => ({ version, revisionCount: all.length - 1 }));
  });
  return { rows, last: (candidates.length > keys.length && keys.at(-1)) || null };
}
