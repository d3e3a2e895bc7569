// Checks that the embedded stores can run here. Each store needs native code, which comes as an optional dependency.
import { StartError } from '@annals/runtime';
import { tryResolveLibchdb } from 'chdb/libchdb';
import {
  chooseClickHousePackage,
  describePlatform,
  detectPlatform,
  SUPPORTED_PLATFORMS,
} from './clickhouse-package.ts';

/** Which stores must be embedded, because no server is configured for them. */
export interface WantedStores {
  clickhouse: boolean;
  postgres: boolean;
}

const STORE_NAMES = { clickhouse: 'ClickHouse', postgres: 'Postgres' } as const;

function hasClickHouseBuild(): boolean {
  const library = tryResolveLibchdb();
  // Older versions of npm install the glibc build on musl too, where it can't be loaded.
  if (library?.source === 'platform-package') return chooseClickHousePackage(detectPlatform()) !== undefined;
  return library !== undefined;
}

/** Throws a `StartError` that names the settings to use instead, if a wanted store has no build for this platform. */
export async function assertBuildsInstalled(wanted: WantedStores): Promise<void> {
  // Both stores lock their folder through ffi-rs. Windows has a build of ffi-rs, but no `flock`.
  const canLock = process.platform !== 'win32' && (await import('ffi-rs').then(Boolean, () => false));
  const canRun: WantedStores = { clickhouse: canLock && hasClickHouseBuild(), postgres: canLock };
  const missing = (['clickhouse', 'postgres'] as const).filter((store) => wanted[store] && !canRun[store]);
  if (missing.length === 0) return;
  const stores = missing.map((store) => STORE_NAMES[store]).join(' or ');
  const settings = missing.map((store) => `ANNALS_${store.toUpperCase()}_URL`).join(' and ');
  const platform = describePlatform(detectPlatform());
  throw new StartError(
    `${settings} must be set: no build of the embedded ${stores} is installed for this ${platform}. ` +
      `There are builds for ${SUPPORTED_PLATFORMS}, as optional dependencies`,
  );
}
