import type { LIST_FILTERS } from '@annals/filter/types';
import type { Channel, Device, Facts, Geo, Json, JsonObject, Outcome, RejectionReason } from '@annals/record';

export type { Format, Json } from '@annals/record';

export interface Row extends Omit<Facts, 'occurredAt' | 'changes' | 'context' | 'payload' | 'metadata'> {
  id: string;
  occurredAt: string;
  changes: { from?: JsonObject; to?: JsonObject; changedFields?: string[]; reason?: Json; delta?: Json } | null;
  context: JsonObject | null;
  payload: Json;
  metadata: JsonObject | null;
  receivedAt: string;
  channel: Channel;
  address: string | null;
  revisionCount: number;
  geo: Geo | null;
  device: Device | null;
  outcome: Outcome | null;
}

type Value = string | number;

/** A list means any of its values. */
export type Filters = { [Name in (typeof LIST_FILTERS)[number]]?: Value | readonly Value[] | undefined } & {
  from?: Date | string | undefined;
  to?: Date | string | undefined;
};

export type ListQuery = Filters & { limit?: number; order?: 'asc' | 'desc'; cursor?: string | undefined };

export interface Page {
  data: Row[];
  nextCursor: string | null;
  hasMore: boolean;
}

export interface IngestResult {
  accepted: number;
  /** `index` counts the messages that were sent, from 0. */
  rejected: { index: number; reason: RejectionReason; message: string }[];
}

export type StatsQuery = Filters & {
  interval?: string;
  timeZone?: string;
  by?: string;
  distinct?: string;
  limit?: number;
};

interface Tally {
  count: number;
  distinct: number | null;
}

export interface Stats {
  total: number;
  distinct: number | null;
  series: (Tally & { time: string })[];
  top: (Tally & { value: Value | null; series: Stats['series'] })[];
}
