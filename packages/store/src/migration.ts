import { StartError } from '@annals/runtime';

/** One step of a store's schema. Its version is its place in the list, from 1. */
export interface Migration {
  name: string;
  statements: string[];
}

export interface Numbered extends Migration {
  version: number;
}

/** The steps after the version that a store has. A store from a newer Annals is refused, since writing could spoil it. */
export function pendingMigrations(
  store: string,
  all: readonly Migration[],
  applied: number,
  upTo: number = all.length,
): Numbered[] {
  if (applied > all.length) {
    throw new StartError(
      `${store} has schema version ${applied}, and this Annals knows only ${all.length}. Upgrade Annals`,
    );
  }
  if (applied > upTo)
    throw new StartError(`${store} has schema version ${applied}, and the backup ${upTo}. Restore into a new database`);
  return all.map((migration, index) => ({ ...migration, version: index + 1 })).slice(applied, upTo);
}

/** Shares one run among all callers, and remembers it only if it worked. */
export function untilItWorks<T>(run: () => Promise<T>): () => Promise<T> {
  let attempt: Promise<T> | undefined;
  return () => {
    attempt ??= run().catch((error: unknown) => {
      attempt = undefined;
      throw error;
    });
    return attempt;
  };
}
