// Whether the embedded stores can run here. Both need a native part, which comes as an optional dependency.
import { StartError } from '@annals/runtime';
import { tryResolveLibchdb } from 'chdb/libchdb';

export interface Wanted {
  clickhouse: boolean;
  postgres: boolean;
}

const NAMES = { clickhouse: 'ClickHouse', postgres: 'Postgres' } as const;

/** Throws a `StartError` that names the way out, if a store that is wanted has no build. */
export async function demandBuilds(wanted: Wanted): Promise<void> {
  // Windows has a build of ffi-rs, but no `flock`.
  const canLock = process.platform !== 'win32' && (await import('ffi-rs').then(Boolean, () => false));
  const runs: Wanted = { clickhouse: canLock && !!tryResolveLibchdb(), postgres: canLock };
  const lacking = (['clickhouse', 'postgres'] as const).filter((store) => wanted[store] && !runs[store]);
  if (lacking.length === 0) return;
  const stores = lacking.map((store) => NAMES[store]).join(' or ');
  const settings = lacking.map((store) => `ANNALS_${store.toUpperCase()}_URL`).join(' and ');
  throw new StartError(
    `${settings} must be set: no build of the embedded ${stores} is installed for this ${process.platform} ${process.arch}. ` +
      'There are builds for Linux with glibc and for macOS, on x64 and arm64, as optional dependencies',
  );
}
