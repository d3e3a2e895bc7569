import { type Filters, MATCHED_FACTS, READ_EVENT_TYPE } from '@annals/record';
import { columnOf } from '../clickhouse/columns.ts';
import type { Parameters } from '../clickhouse/parameters.ts';
import { hasWords } from '../clickhouse/words.ts';
import type { Window } from './windows.ts';

/** Canonical JSON puts this key first. Cutting it out spares parsing the rest, which ClickHouse fails at for a huge number. */
const CHANGED_FIELDS = String.raw`JSONExtract(extract(changes, '^\\{"changedFields":(\\[(?:"(?:[^"\\\\]|\\\\.)*",?)*\\])'), 'Array(String)')`;

/** Filters as SQL, sorted by what they can tell apart. */
export interface Clauses {
  /** These hold for all versions of a row, or for none. */
  ofRow: string[];
  /** These may hold for one version and not another. */
  ofVersion: string[];
  /** Whether any is about the receipt, in which even the copies of one version differ until they are merged. */
  needsFirstReceipt: boolean;
}

/** SQL for whether a row's type is one of these, each a type or a prefix such as `keys.*`. */
export function hasType(wanted: readonly string[], bound: Parameters): string {
  const prefixes = wanted.filter((type) => type.endsWith('*')).map((prefix) => prefix.slice(0, -1));
  const exactly = `event_type IN ${bound.texts(wanted)}`;
  if (prefixes.length === 0) return exactly;
  return `${exactly} OR arrayExists(prefix -> startsWith(event_type, prefix), ${bound.texts(prefixes)})`;
}

export function periodClauses({ from, to }: Window, bound: Parameters): string[] {
  return [
    ...(from === undefined ? [] : [`occurred_at >= ${bound.time(from)}`]),
    ...(to === undefined ? [] : [`occurred_at < ${bound.time(to)}`]),
  ];
}

export function clausesOf(filters: Filters, bound: Parameters, { hidesReads } = { hidesReads: true }): Clauses {
  const { eventType, statusCode, changedField, q, channel, country, exceptExport } = filters;
  const ofRow = periodClauses(filters, bound);
  const ofVersion: string[] = [];
  // A publisher's event that only has the same name is never hidden.
  if (hidesReads && !eventType?.includes(READ_EVENT_TYPE))
    ofRow.push(`NOT (event_type = '${READ_EVENT_TYPE}' AND channel = 'annals')`);
  if (exceptExport) ofRow.push(`NOT (event_type = 'BULK_EXPORT' AND resource_id = ${bound.text(exceptExport)})`);

  for (const fact of MATCHED_FACTS) {
    const values = filters[fact];
    if (!values) continue;
    const clause = fact === 'eventType' ? hasType(values, bound) : `${columnOf(fact)} IN ${bound.texts(values)}`;
    (fact === 'tenantId' || fact === 'eventId' ? ofRow : ofVersion).push(clause);
  }
  if (statusCode) ofVersion.push(`status_code IN ${bound.bind('Array(UInt16)', statusCode)}`);
  if (changedField) ofVersion.push(`hasAny(${CHANGED_FIELDS}, ${bound.texts(changedField)})`);
  if (q) ofVersion.push(q.map((search) => `(${hasWords(search, bound)})`).join(' OR '));
  if (channel) ofVersion.push(`channel IN ${bound.texts(channel)}`);
  if (country) ofVersion.push(`geo_country IN ${bound.texts(country)}`);
  return { ofRow, ofVersion, needsFirstReceipt: Boolean(channel || country) };
}
