import { type Supervised, supervise, type Warn } from './supervisor.ts';

export interface ClickHouseOptions {
  folder: string;
  port: number;
  /** A request without these gets a 404. With none, anyone on this machine may connect. */
  headers: Record<string, string>;
  /** Whether to sync what ClickHouse doesn't. A test's server, with its hundreds of tables, can do without. */
  syncsFolders?: boolean;
  /** More elements of its configuration, as XML. */
  more?: string;
  /** Where the other nodes of a cluster reach it. No secret guards that. */
  nativePort?: number;
}

export function startClickHouse(options: ClickHouseOptions, warn: Warn, silenceSeconds?: number): Promise<Supervised> {
  return supervise('ClickHouse', new URL('./clickhouse-process.ts', import.meta.url), options, warn, silenceSeconds);
}
