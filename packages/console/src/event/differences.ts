import { isObject, isSame, memberOf } from '../api/exact-json.ts';
import type { Row } from '../api/types.ts';

/** A side is `undefined` where the field had no value, or the publisher didn't give it. */
export interface Difference {
  field: string;
  before: unknown;
  after: unknown;
}

/** Some publishers send whole rows, with the fields that stayed. Of a secret, that can't be told. */
export const isUnchanged = ({ before, after }: Difference): boolean =>
  before !== undefined && isSame(before, after) && !JSON.stringify(before).includes('[REDACTED]');

const keysOf = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);

/** What the event says that it changed. */
export function changesOf({ changes }: Row): Difference[] {
  const [from, to, named] = ['from', 'to', 'changedFields'].map((part) => memberOf(changes, part));
  const fields = new Set([...(Array.isArray(named) ? named.map(String) : []), ...keysOf(from), ...keysOf(to)]);
  return Array.from(fields, (field) => ({ field, before: memberOf(from, field), after: memberOf(to, field) }));
}

/** A row without its id, its receipt, and its outcome, which the server derives from the facts as it reads them. */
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

/** The innermost fields in which two values differ, by their paths. */
export function differencesBetween(before: unknown, after: unknown, field = ''): Difference[] {
  if (isSame(before, after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ field, before, after }];
  return [...new Set([...keysOf(before), ...keysOf(after)])].flatMap((key) =>
    differencesBetween(memberOf(before, key), memberOf(after, key), field ? `${field}.${key}` : key),
  );
}
