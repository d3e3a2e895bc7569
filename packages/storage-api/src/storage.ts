import type { ReportAnswer, SourceReport } from '@annals/own-events';
import type { AuditRecord, Channel, DeadLetter, Rejection } from '@annals/record';

/** The records of one message, and how it came. */
export interface Delivery {
  channel: Channel;
  /** The subject, topic, queue or table. */
  address: string | null;
  records: AuditRecord[];
}

/**
 * Storage, in this process or another. A fault in a message is a value. Whatever is thrown is an outage:
 * some of the work may have been done, and it is safe to ask again.
 */
export interface Storage<Parcel = unknown> {
  /** A delivery in the form in which it waits, so that its records needn't stay in memory. It neither stores nor throws. */
  pack(delivery: Delivery): Parcel;
  /** Resolves when the rows are durable, with `null` for each parcel that was stored whole, and else why not. */
  store(parcels: readonly Parcel[]): Promise<(Rejection | null)[]>;
  /** Resolves when the dead letters are durable. */
  quarantine(letters: readonly DeadLetter[]): Promise<void>;
  /** Takes a source's state and its alerts. It needs only Postgres, so it works while ClickHouse is down. */
  report(report: SourceReport): Promise<ReportAnswer>;
  /** Throws if storing or quarantining would fail now. */
  check(): Promise<void>;
}
