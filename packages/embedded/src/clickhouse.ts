import { type SupervisedProcess, supervise, type Warn } from './supervisor.ts';

export interface ClickHouseOptions {
  folder: string;
  port: number;
  /** A request that lacks these headers gets a 404. If there are none, anyone on this machine can connect. */
  headers: Record<string, string>;
  /** Whether to sync the files that ClickHouse leaves unsynced. A test server, with its hundreds of tables, doesn't. */
  syncsFolders?: boolean;
  /** Extra elements for ClickHouse's configuration file. */
  extraXml?: string;
  /** The port on which the other nodes of a cluster connect. The secret headers don't protect this port. */
  nativePort?: number;
}

export function startClickHouse(
  options: ClickHouseOptions,
  warn: Warn,
  silenceSeconds?: number,
): Promise<SupervisedProcess> {
  return supervise('ClickHouse', new URL('./clickhouse-process.ts', import.meta.url), options, warn, silenceSeconds);
}
