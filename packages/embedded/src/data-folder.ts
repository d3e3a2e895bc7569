// Who runs the embedded stores of a data folder, and how other processes find them.
import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pause, StartError } from '@annals/runtime';
import { startClickHouse } from './clickhouse.ts';
import { freePort } from './free-port.ts';
import { lockWithin, type Release, tryLock } from './lock.ts';
import { demandBuilds, type Wanted } from './platform.ts';
import { startPostgres } from './postgres.ts';
import type { Supervised, Warn } from './supervisor.ts';

/** Held by `serve` for as long as it runs. */
const SERVE_LOCK = 'serve.lock';
/** Held by whichever process runs the stores: `serve`, or a command while there is no `serve`. */
const OWNER_LOCK = 'owner.lock';
const ENDPOINTS = 'endpoints.json';

/** Long enough for a process that was just killed to be gone. */
const DYING_MS = 1500;
const PATIENCE_MS = 60_000;

export interface Endpoints {
  clickhouse?: { url: string; headers: Record<string, string> };
  postgres?: { socketFolder: string };
}

export interface EmbeddedStores extends Endpoints {
  close(): Promise<void>;
}

async function run(folder: string, wanted: Wanted, warn: Warn, locks: Release[]): Promise<EmbeddedStores> {
  const file = join(folder, ENDPOINTS);
  await rm(file, { force: true });
  const endpoints: Endpoints = {};
  const starting: Promise<Supervised>[] = [];
  if (wanted.postgres) {
    // Not in the data folder, because a socket's path may be only about 100 bytes long.
    const socketFolder = await mkdtemp(join(tmpdir(), 'annals-'));
    endpoints.postgres = { socketFolder };
  }
  if (wanted.clickhouse) {
    const port = await freePort();
    const headers = { 'X-Annals-Secret': randomBytes(32).toString('hex') };
    endpoints.clickhouse = { url: `http://127.0.0.1:${port}`, headers };
    starting.push(startClickHouse({ folder: join(folder, 'clickhouse'), port, headers, syncsFolders: true }, warn));
  }
  if (endpoints.postgres)
    starting.push(startPostgres({ folder: join(folder, 'postgres'), ...endpoints.postgres }, warn));
  const outcomes = await Promise.allSettled(starting);

  async function close(): Promise<void> {
    await rm(file, { force: true });
    await Promise.all(outcomes.map((outcome) => outcome.status === 'fulfilled' && outcome.value.stop()));
    for (const release of locks) release();
  }

  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failure) {
    await close();
    throw failure.reason;
  }
  await writeFile(`${file}.new`, JSON.stringify(endpoints), { mode: 0o600 });
  await rename(`${file}.new`, file);
  return { ...endpoints, close };
}

/** Runs the stores for `annals serve`, which must be the only one on this folder. */
export async function serveStores(folder: string, wanted: Wanted, warn: Warn): Promise<EmbeddedStores> {
  await demandBuilds(wanted);
  const serving = await lockWithin(DYING_MS, join(folder, SERVE_LOCK));
  if (!serving) {
    throw new StartError(
      `Another "annals serve" is already using the embedded stores in ${folder}. Stop it, or set another ANNALS_DATA_DIR`,
    );
  }
  // What a killed `serve` left there must not be taken for ours.
  await rm(join(folder, ENDPOINTS), { force: true });
  const owning = await lockWithin(PATIENCE_MS, join(folder, OWNER_LOCK));
  if (owning) return run(folder, wanted, warn, [owning, serving]);
  serving();
  throw new StartError(`An annals command is still using the embedded stores in ${folder}`);
}

async function endpointsOfServe(folder: string): Promise<Endpoints | null> {
  const release = await tryLock(join(folder, SERVE_LOCK));
  release?.();
  return release ? null : readFile(join(folder, ENDPOINTS), 'utf8').then(JSON.parse, () => null);
}

/** The stores for any other command: those of a running `serve`, or else its own for as long as it needs them. */
export async function borrowStores(folder: string, wanted: Wanted, warn: Warn): Promise<EmbeddedStores> {
  await demandBuilds(wanted);
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const endpoints = await endpointsOfServe(folder);
    if (endpoints) {
      const missing = (['clickhouse', 'postgres'] as const).find((store) => wanted[store] && !endpoints[store]);
      if (!missing) return { ...endpoints, close: async () => {} };
      throw new StartError(`ANNALS_${missing.toUpperCase()}_URL must be set as it is for the running "annals serve"`);
    }
    const owning = await tryLock(join(folder, OWNER_LOCK));
    if (owning) return run(folder, wanted, warn, [owning]);
    await pause(100);
  }
  throw new StartError(`Another annals command is still using the embedded stores in ${folder}`);
}
