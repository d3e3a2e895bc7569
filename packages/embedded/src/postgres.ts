import { type Supervised, supervise, type Warn } from './supervisor.ts';

export interface PostgresOptions {
  folder: string;
  /** PGlite checks no password, so only its user may be able to enter this folder. */
  socketFolder: string;
}

export function startPostgres(options: PostgresOptions, warn: Warn, silenceSeconds?: number): Promise<Supervised> {
  return supervise('Postgres', new URL('./postgres-process.ts', import.meta.url), options, warn, silenceSeconds);
}
