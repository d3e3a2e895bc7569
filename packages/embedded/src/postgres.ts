import { type SupervisedProcess, supervise, type Warn } from './supervisor.ts';

export interface PostgresOptions {
  folder: string;
  /** PGlite checks no password, so this folder must be closed to other users. */
  socketFolder: string;
}

export function startPostgres(
  options: PostgresOptions,
  warn: Warn,
  silenceSeconds?: number,
): Promise<SupervisedProcess> {
  return supervise('Postgres', new URL('./postgres-process.ts', import.meta.url), options, warn, silenceSeconds);
}
