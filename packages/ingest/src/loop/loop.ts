import type { Log } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';
import type { Decoder } from '../decoder.ts';
import type { Outlets, Reporter } from '../status/reporter.ts';
import type { Source } from './source.ts';
import type { StorageWatch } from './storage-watch.ts';

/** What every way into storage shares within a process. */
export interface Pipeline extends Outlets {
  decoder: Decoder;
}

/** The way from one source to storage. */
export interface Route<AckHandle> {
  source: Source<AckHandle>;
  storage: Storage;
  decoder: Decoder;
}

/** What outlasts any one connection. */
export interface Loop<AckHandle> extends Route<AckHandle> {
  watch: StorageWatch;
  reporter: Reporter;
  log: Log;
  /** How long what is in hand may take to store, once receiving has ended. */
  graceMs: number;
}
