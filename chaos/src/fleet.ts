import type { Annals, Bus, Finished } from '@annals/testkit';
import type { Fault, Role } from './schedule.ts';

/** Annals with its buses and stores, set up so that a run can inject faults into it. */
export interface Fleet {
  buses: Bus[];
  queryClickHouse(query: string): Promise<Record<string, unknown>[]>;
  queryPostgres(query: string): Promise<Record<string, unknown>[]>;
  role(name: Role): Annals;
  /** Runs `annals verify`. It connects straight to the stores, and not through a link that can fail. */
  verify(): Promise<Finished>;
  /** Returns the log lines in which the background verifier reported that the log has been changed. */
  alarms(): object[];
  /** Counts the messages that the ingestors have received and not yet settled. */
  inFlight(): Promise<number>;
  /** Starts a fault, and returns a function that ends it. */
  inject(fault: Fault): Promise<() => Promise<void>>;
}

export const findAlarms = (processes: readonly Annals[]): object[] =>
  processes.flatMap(({ lines }) => lines.filter(({ msg }) => msg === 'The log has been changed'));
