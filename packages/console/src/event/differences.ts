import { isObject, isSame, memberOf } from '../api/exact-json.ts';
import type { Row } from '../api/types.ts';

/** `before` or `after` is `undefined` if the field had no value, or if the publisher didn't send the value. */
export interface Difference {
  field: string;
  before: unknown;
  after: unknown;
}

/**
 * Some publishers send whole records, including the fields that didn't change. A redacted value never counts as
 * unchanged, because two different secrets look the same.
 */
export const isUnchanged = ({ before, after }: Difference): boolean =>
  before !== undefined && isSame(before, after) && !JSON.stringify(before).includes('[REDACTED]');

const keysOf = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);

/** Lists the changes that the event reports in its `changes` field. */
export function changesOf({ changes }: Row): Difference[] {
  const [from, to, named] = ['from', 'to', 'changedFields'].map((part) => memberOf(changes, part));
  const fields = new Set([...(Array.isArray(named) ? named.map(String) : []), ...keysOf(from), ...keysOf(to)]);
  return Array.from(fields, (field) => ({ field, before: memberOf(from, field), after: memberOf(to, field) }));
}

/**
 * Returns the row's facts. They exclude its id, its arrival data, and the revision count and outcome, which the server
 * derives when it reads the row.
 */
export function factsOf(row: Row): Record<string, unknown> {
  const {
    id: _id,
    receivedAt: _at,
    channel: _by,
    address: _on,
    revisionCount: _n,
    geo: _geo,
    device: _device,
    outcome: _outcome,
    ...facts
  } = row;
  return facts;
}

/** Lists the innermost fields in which two values differ, each named by its dotted path. */
export function differencesBetween(before: unknown, after: unknown, field = ''): Difference[] {
  if (isSame(before, after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ field, before, after }];
  return [...new Set([...keysOf(before), ...keysOf(after)])].flatMap((key) =>
    differencesBetween(memberOf(before, key), memberOf(after, key), field ? `${field}.${key}` : key),
  );
}
