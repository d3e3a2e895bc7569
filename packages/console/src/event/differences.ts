import { getMember, isJsonEqual, isObject } from '../api/exact-json.ts';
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
  before !== undefined && isJsonEqual(before, after) && !JSON.stringify(before).includes('[REDACTED]');

const listKeys = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);

/** Lists the changes that the event reports in its `changes` field. */
export function listChanges({ changes }: Row): Difference[] {
  const [from, to, changedFields] = ['from', 'to', 'changedFields'].map((part) => getMember(changes, part));
  const fields = new Set([
    ...(Array.isArray(changedFields) ? changedFields.map(String) : []),
    ...listKeys(from),
    ...listKeys(to),
  ]);
  return Array.from(fields, (field) => ({ field, before: getMember(from, field), after: getMember(to, field) }));
}

/**
 * Returns the row's facts. They exclude its id, its arrival data, and the revision count and outcome, which the server
 * derives when it reads the row.
 */
export function extractFacts(row: Row): Record<string, unknown> {
  const {
    id: _id,
    receivedAt: _receivedAt,
    channel: _channel,
    address: _address,
    revisionCount: _revisionCount,
    geo: _geo,
    device: _device,
    outcome: _outcome,
    ...facts
  } = row;
  return facts;
}

/** Lists the innermost fields in which two values differ, each named by its dotted path. */
export function findDifferences(before: unknown, after: unknown, field = ''): Difference[] {
  if (isJsonEqual(before, after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ field, before, after }];
  return [...new Set([...listKeys(before), ...listKeys(after)])].flatMap((key) =>
    findDifferences(getMember(before, key), getMember(after, key), field ? `${field}.${key}` : key),
  );
}
