import { StartError } from '@annals/runtime';

/** One step of a store's schema. Its version is its position in the list, counted from 1. */
export interface Migration {
  name: string;
  statements: string[];
}

export interface NumberedMigration extends Migration {
  version: number;
}

/**
 * Lists the migrations after version `applied`, up to `targetVersion`. It refuses a store that a newer Annals has
 * migrated, since writing to that store could corrupt it.
 */
export function listPendingMigrations(
  store: string,
  all: readonly Migration[],
  applied: number,
  targetVersion: number = all.length,
): NumberedMigration[] {
  if (applied > all.length) {
    throw new StartError(
      `${store} has schema version ${applied}, and this Annals knows only ${all.length}. Upgrade Annals`,
    );
  }
  if (applied > targetVersion)
    throw new StartError(
      `${store} has schema version ${applied}, and the backup ${targetVersion}. Restore into a new database`,
    );
  return all.map((migration, index) => ({ ...migration, version: index + 1 })).slice(applied, targetVersion);
}
