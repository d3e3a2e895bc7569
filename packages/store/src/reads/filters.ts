import { type Filters, isPersonFact, MATCHED_FACTS, PERSON_FACTS, READ_EVENT_TYPE } from '@annals/filter';
import { CATALOGUE_NAME } from '@annals/record';
import { columnOf } from '../clickhouse/columns.ts';
import type { Parameters } from '../clickhouse/parameters.ts';
import { matchesSearch } from '../clickhouse/words.ts';
import { hasAnyId } from './person.ts';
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

/** ClickHouse can't parse JSON that holds a huge number, so each number is first cut to one digit. */
const PUBLISHER_TYPE = String.raw`JSONExtractString(replaceRegexpAll(metadata, '("(?:[^"\\\\]|\\\\.)*")|(\\d)[\\d.eE+-]*', '\\1\\2'), 'type')`;
const MAY_BE_RENAMED = `format = 'cloudevents' AND match(event_type, '${CATALOGUE_NAME.source}')`;

function isOneOfTypes(type: string, wanted: readonly string[], bound: Parameters): string {
  const prefixes = wanted.filter((one) => one.endsWith('*')).map((prefix) => prefix.slice(0, -1));
  const exactly = `${type} IN ${bound.texts(wanted)}`;
  if (prefixes.length === 0) return exactly;
  return `${exactly} OR arrayExists(prefix -> startsWith(${type}, prefix), ${bound.texts(prefixes)})`;
}

/** SQL for whether a row's `eventType` is one of these, each a type or a prefix such as `keys.*`. */
export const hasEventType = (wanted: readonly string[], bound: Parameters): string =>
  isOneOfTypes('event_type', wanted, bound);

/** The same, for either its `eventType` or the type that its publisher gave it. */
export const hasEitherType = (wanted: readonly string[], bound: Parameters): string =>
  `${hasEventType(wanted, bound)} OR (${MAY_BE_RENAMED} AND (${isOneOfTypes(PUBLISHER_TYPE, wanted, bound)}))`;

function hasFact(fact: (typeof MATCHED_FACTS)[number], values: readonly string[], bound: Parameters): string {
  if (fact === 'eventType') return hasEitherType(values, bound);
  return isPersonFact(fact) ? hasAnyId([fact], values, bound) : `${columnOf(fact)} IN ${bound.texts(values)}`;
}

export function periodClauses({ from, to }: Window, bound: Parameters): string[] {
  return [
    ...(from === undefined ? [] : [`occurred_at >= ${bound.time(from)}`]),
    ...(to === undefined ? [] : [`occurred_at < ${bound.time(to)}`]),
  ];
}

export function clausesOf(
  filters: Filters,
  bound: Parameters,
  { hidesReads = true, rowWords }: { hidesReads?: boolean; rowWords?: string } = {},
): Clauses {
  const { eventType, person, statusCode, changedField, q, channel, country, exceptExport } = filters;
  const ofRow = periodClauses(filters, bound);
  const ofVersion: string[] = [];
  // A publisher's event that only has the same name is never hidden.
  if (hidesReads && !eventType?.includes(READ_EVENT_TYPE))
    ofRow.push(`NOT (event_type = '${READ_EVENT_TYPE}' AND channel = 'annals')`);
  if (exceptExport) ofRow.push(`NOT (event_type = 'BULK_EXPORT' AND resource_id = ${bound.text(exceptExport)})`);

  for (const fact of MATCHED_FACTS) {
    const values = filters[fact];
    if (!values) continue;
    (fact === 'tenantId' || fact === 'eventId' ? ofRow : ofVersion).push(hasFact(fact, values, bound));
  }
  if (person) ofVersion.push(hasAnyId(PERSON_FACTS, person, bound));
  if (statusCode) ofVersion.push(`status_code IN ${bound.bind('Array(UInt16)', statusCode)}`);
  if (changedField) ofVersion.push(`hasAny(${CHANGED_FIELDS}, ${bound.texts(changedField)})`);
  if (q) ofVersion.push(q.map((search) => `(${matchesSearch(search, bound, rowWords)})`).join(' OR '));
  if (channel) ofVersion.push(`channel IN ${bound.texts(channel)}`);
  if (country) ofVersion.push(`geo_country IN ${bound.texts(country)}`);
  return { ofRow, ofVersion, needsFirstReceipt: Boolean(channel || country) };
}
