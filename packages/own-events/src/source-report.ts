import type { Channel } from '@annals/record';
import type { Alert, Dependency } from './alert.ts';
import type { OwnEvent } from './own-event.ts';

/** An alert that an ingestor raises: `retrying` or `lost`. */
export interface Notice {
  alert: Alert;
  event: OwnEvent;
  /** While storage couldn't take it, this process published it, or found that its id was on NATS already. */
  publishedBy: 'self' | 'other' | null;
}

/** What one process says of one source, every few seconds. Times are in milliseconds since 1970. */
export interface SourceReport {
  instance: string;
  channel: Channel;
  address: string;
  fault: string | null;
  warnings: string[];
  /** What this process doesn't know to work. An outage is over when no process of the source lists it. */
  unwell: Dependency[];
  /** Messages stored a second. */
  rate: number;
  /** Messages that the bus holds and no process has settled. */
  lag: number | null;
  oldestUnsettledAt: number | null;
  lastEventAt: number | null;
  notices: Notice[];
  /** Its last report. */
  leaving: boolean;
}

export interface ReportAnswer {
  /** Changes when an outage ends. A source's processes derive an alert's id from it, and so all raise the same one. */
  epoch: string;
}
