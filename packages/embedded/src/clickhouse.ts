import { type Supervised, supervise, type Warn } from './supervisor.ts';

export interface ClickHouseOptions {
  folder: string;
  port: number;
  /** A request without these gets a 404. With none, anyone on this machine may connect. */
  headers: Record<string, string>;
  /** The path of a `users.xml`. Without one, there is only `default`. */
  users?: string;
}

export function startClickHouse(options: ClickHouseOptions, warn: Warn): Promise<Supervised> {
  return supervise('ClickHouse', new URL('./clickhouse-process.ts', import.meta.url), options, warn);
}
