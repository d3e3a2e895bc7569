import type { Channel, Facts } from '@annals/record';
import { FACT_COLUMNS } from './columns.ts';
import type { ClickHouse } from './connection.ts';
import { Conditions } from './filters.ts';

/** One version of a row, with the receipt of its first delivery. */
export interface Version {
  /** 32 hex digits. */
  id: string;
  facts: Facts;
  /** Milliseconds since 1970. */
  receivedAt: number;
  channel: Channel;
  address: string | null;
}

type Selected = Facts & { hexId: string; receivedAt: number; channel: Channel; address: string };

const SELECTED = FACT_COLUMNS.map(({ fact, column }) =>
  fact === 'occurredAt' ? `toUnixTimestamp64Milli(${column}) AS ${fact}` : `${column} AS ${fact}`,
).join(', ');

function versionOf({ hexId, receivedAt, channel, address, ...stored }: Selected): Version {
  const facts = Object.fromEntries(Object.entries(stored).map(([fact, value]) => [fact, value || null]));
  return {
    id: hexId,
    facts: { ...(facts as unknown as Facts), occurredAt: stored.occurredAt },
    receivedAt,
    channel,
    address: address || null,
  };
}

/**
 * Each version once, whether or not its redeliveries have merged yet, in the order that they first arrived.
 * That is the very receipt that a merge keeps, so a merge changes no answer.
 */
export async function selectVersions(clickhouse: ClickHouse, where: Conditions): Promise<Version[]> {
  const selected = await clickhouse.select<Selected>(
    `SELECT lower(hex(id)) AS hexId, ${SELECTED}, toUnixTimestamp64Milli(received_at) AS receivedAt, channel, address
     FROM ${clickhouse.database}.audit_events
     WHERE ${where.sql}
     ORDER BY received_at, fingerprint
     LIMIT 1 BY id, fingerprint`,
    where.parameters,
  );
  return selected.map(versionOf);
}

/** Every version of a row, the one that readers get first: by `occurredAt`, then by first arrival, newest first. */
export async function versionsOfRow(clickhouse: ClickHouse, id: string): Promise<Version[]> {
  const where = new Conditions();
  const versions = await selectVersions(clickhouse, where.add(`id = ${where.id(id)}`));
  return versions.reverse().sort((a, b) => b.facts.occurredAt - a.facts.occurredAt);
}

/** The newest `occurredAt` of each of these rows that exists. */
export async function storedTimes(clickhouse: ClickHouse, ids: readonly string[]): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  // ClickHouse takes 128 KiB in one parameter.
  const step = 2000;
  for (let start = 0; start < ids.length; start += step) {
    const where = new Conditions();
    const found = await clickhouse.select<{ hexId: string; time: number }>(
      `SELECT lower(hex(id)) AS hexId, toUnixTimestamp64Milli(max(occurred_at)) AS time
       FROM ${clickhouse.database}.audit_events
       WHERE id IN ${where.ids(ids.slice(start, start + step))}
       GROUP BY id`,
      where.parameters,
    );
    for (const { hexId, time } of found) times.set(hexId, time);
  }
  return times;
}

export function checkReadable(clickhouse: ClickHouse): Promise<void> {
  return clickhouse.answers(clickhouse.select(`SELECT id FROM ${clickhouse.database}.audit_events LIMIT 0`));
}
