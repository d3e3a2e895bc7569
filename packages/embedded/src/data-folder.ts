// Only one process at a time runs the embedded stores of a data folder. Two file locks decide which one, and that
// process writes `endpoints.json` so that other commands can connect to its stores.
import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pause, StartError } from '@annals/runtime';
import { startClickHouse } from './clickhouse.ts';
import { freePort } from './free-port.ts';
import { lockWithin, type ReleaseLock, tryLock } from './lock.ts';
import { assertBuildsInstalled, type WantedStores } from './platform.ts';
import { startPostgres } from './postgres.ts';
import type { SupervisedProcess, Warn } from './supervisor.ts';

/** `serve` holds this lock for as long as it runs. */
const SERVE_LOCK = 'serve.lock';
/** The process that runs the stores holds this lock. That is `serve`, or another command if no `serve` is running. */
const OWNER_LOCK = 'owner.lock';
const ENDPOINTS_FILE = 'endpoints.json';

/** This is long enough for a `serve` that was just killed to exit and release its lock. */
const SERVE_LOCK_TIMEOUT_MS = 1500;
const OWNER_LOCK_TIMEOUT_MS = 60_000;

export interface Endpoints {
  clickhouse?: { url: string; headers: Record<string, string> };
  postgres?: { socketFolder: string };
}

export interface EmbeddedStores extends Endpoints {
  close(): Promise<void>;
}

async function startStores(
  folder: string,
  wanted: WantedStores,
  warn: Warn,
  locks: ReleaseLock[],
): Promise<EmbeddedStores> {
  const file = join(folder, ENDPOINTS_FILE);
  await rm(file, { force: true });
  const endpoints: Endpoints = {};
  const starting: Promise<SupervisedProcess>[] = [];
  if (wanted.postgres) {
    // The socket can't be in the data folder, because a socket's path is limited to about 100 bytes.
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
export async function serveStores(folder: string, wanted: WantedStores, warn: Warn): Promise<EmbeddedStores> {
  await assertBuildsInstalled(wanted);
  const releaseServeLock = await lockWithin(SERVE_LOCK_TIMEOUT_MS, join(folder, SERVE_LOCK));
  if (!releaseServeLock) {
    throw new StartError(
      `Another "annals serve" is already using the embedded stores in ${folder}. Stop it, or set another ANNALS_DATA_DIR`,
    );
  }
  // Remove the endpoints that a killed `serve` may have left, or another command would take them for ours.
  await rm(join(folder, ENDPOINTS_FILE), { force: true });
  const releaseOwnerLock = await lockWithin(OWNER_LOCK_TIMEOUT_MS, join(folder, OWNER_LOCK));
  if (releaseOwnerLock) return startStores(folder, wanted, warn, [releaseOwnerLock, releaseServeLock]);
  releaseServeLock();
  throw new StartError(`An annals command is still using the embedded stores in ${folder}`);
}

/** Returns `null` if no `serve` is running, or if it hasn't started its stores yet. */
async function readServeEndpoints(folder: string): Promise<Endpoints | null> {
  const release = await tryLock(join(folder, SERVE_LOCK));
  release?.();
  return release ? null : readFile(join(folder, ENDPOINTS_FILE), 'utf8').then(JSON.parse, () => null);
}

/** Gives any other command the stores of a running `serve`. If none is running, it starts the stores until `close`. */
export async function borrowStores(folder: string, wanted: WantedStores, warn: Warn): Promise<EmbeddedStores> {
  await assertBuildsInstalled(wanted);
  const deadline = performance.now() + OWNER_LOCK_TIMEOUT_MS;
  while (performance.now() < deadline) {
    const endpoints = await readServeEndpoints(folder);
    if (endpoints) {
      const missing = (['clickhouse', 'postgres'] as const).find((store) => wanted[store] && !endpoints[store]);
      if (!missing) return { ...endpoints, close: async () => {} };
      throw new StartError(`ANNALS_${missing.toUpperCase()}_URL must be set as it is for the running "annals serve"`);
    }
    const releaseOwnerLock = await tryLock(join(folder, OWNER_LOCK));
    if (releaseOwnerLock) return startStores(folder, wanted, warn, [releaseOwnerLock]);
    await pause(100);
  }
  throw new StartError(`Another annals command is still using the embedded stores in ${folder}`);
}
