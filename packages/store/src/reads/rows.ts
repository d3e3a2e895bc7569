// Makes rows of what is stored, which holds each version once or, until a merge, several times.
import { type Channel, type Device, FACT_NAMES, type Facts, type Geo } from '@annals/record';
import { DEVICE_COLUMNS, FACT_COLUMNS, GEO_COLUMNS } from '../clickhouse/columns.ts';
import { Parameters } from '../clickhouse/parameters.ts';
import type { View } from './view.ts';

/** One version of a row, with the receipt of its first delivery. */
export interface Version {
  /** 32 hex digits. */
  id: string;
  fingerprint: string;
  facts: Facts;
  /** Milliseconds since 1970. */
  receivedAt: number;
  channel: Channel;
  address: string | null;
  geo: Geo | null;
  device: Device | null;
}

/** The version that readers get, and then its revisions, newest first. */
export type Versions = [Version, ...Version[]];

export type Stored = [
  id: string,
  fingerprint: string,
  receivedAt: number,
  channel: Channel,
  address: string,
  ...rest: (string | number)[],
];

export const SELECTED: string = [
  ...['lower(hex(id))', 'lower(hex(fingerprint))', 'toUnixTimestamp64Milli(received_at)', 'channel', 'address'],
  ...FACT_COLUMNS.map(({ fact, column }) => (fact === 'occurredAt' ? `toUnixTimestamp64Milli(${column})` : column)),
  ...Object.values(GEO_COLUMNS),
  ...Object.values(DEVICE_COLUMNS),
].join(', ');
/** What the names of a row's fields take in JSON. */
const FIELD_NAME_BYTES = 600;
const FACTS_AT = 5;
const TIME_AT = FACTS_AT + FACT_NAMES.indexOf('occurredAt');
const [GEO_FIELDS, DEVICE_FIELDS] = [Object.keys(GEO_COLUMNS), Object.keys(DEVICE_COLUMNS)];
const GEO_AT = FACTS_AT + FACT_NAMES.length;

/** `null` if all of the fields are unknown. */
function fieldsAt<Fields>(stored: Stored, start: number, names: readonly string[]): Fields | null {
  const fields: Record<string, unknown> = {};
  let isKnown = false;
  for (let at = 0; at < names.length; at++) {
    const value = stored[start + at] || null;
    fields[names[at] ?? ''] = value;
    isKnown ||= value !== null;
  }
  return isKnown ? (fields as Fields) : null;
}

export function versionOf(stored: Stored): Version {
  const [id, fingerprint, receivedAt, channel, address] = stored;
  const facts = fieldsAt<Facts>(stored, FACTS_AT, FACT_NAMES) as Facts;
  facts.occurredAt = Number(stored[TIME_AT]);
  const geo = fieldsAt<Geo>(stored, GEO_AT, GEO_FIELDS);
  const device = fieldsAt<Device>(stored, GEO_AT + GEO_FIELDS.length, DEVICE_FIELDS);
  return { id, fingerprint, facts, receivedAt, channel, address: address || null, geo, device };
}

/** About what a version takes as JSON. */
function estimateBytes(stored: Stored): number {
  return stored.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), FIELD_NAME_BYTES);
}

/**
 * The rows in a `FROM … WHERE …`, in a list's order, some at a time. Of a version's copies it keeps the first to
 * arrive. That is the one that a merge keeps, so a merge changes no answer.
 */
export async function* rowsIn(
  view: View,
  bound: Parameters,
  source: string,
  order: 'asc' | 'desc',
): AsyncGenerator<Versions[]> {
  const query = `SELECT ${SELECTED} ${source} ORDER BY occurred_at ${order}, event_id ${order}, id ${order}, received_at, fingerprint`;
  let row: Versions | null = null;
  const fingerprints = new Set<string>();
  let bytes = 0;
  for await (const chunk of view.stream<Stored>(query, bound)) {
    for (const stored of chunk) bytes += estimateBytes(stored);
    view.claimMemory(bytes);
    const whole: Versions[] = [];
    for (const stored of chunk) {
      if (row?.[0].id === stored[0] && row[0].facts.occurredAt === stored[TIME_AT]) {
        if (!fingerprints.has(stored[1])) row.unshift(versionOf(stored));
      } else {
        if (row) whole.push(row);
        row = [versionOf(stored)];
        fingerprints.clear();
      }
      fingerprints.add(stored[1]);
    }
    if (whole.length > 0) yield whole;
  }
  if (row) yield [row];
}

/** Every version under an id, the one that readers get first. A resend with another time counts as a version here. */
export async function versionsOfRow(view: View, id: string): Promise<Version[]> {
  const bound = new Parameters();
  return (await Array.fromAsync(rowsIn(view, bound, view.where(bound, [`id = ${bound.id(id)}`]), 'desc'))).flat(2);
}
