// The child process of the embedded Postgres. It runs PGlite and serves it on a Unix socket.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { endProcess, runStore, sendHeartbeat, tellSupervisor } from './child.ts';
import { DurablePGlite } from './durable-pglite.ts';
import type { PostgresOptions } from './postgres.ts';

const MAX_CONNECTIONS = 32;

// V8 would spend a core and 50 MB on optimising PGlite's WebAssembly after each start. That slows ingestion, and makes
// queries hardly any faster.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');

let close = async (): Promise<void> => {};

await runStore<PostgresOptions>({
  async start({ folder, socketFolder }) {
    const db = await DurablePGlite.open(folder, {
      // A long statement or a recovery blocks the event loop just as a hang does, but keeps using its files.
      // File activity therefore counts as a heartbeat.
      onProgress: sendHeartbeat,
      // PGlite would ignore the panic and spin. A new process recovers from the WAL.
      onPanic: () => endProcess('it had to stop. Check that its disk has free space'),
      warn: tellSupervisor,
    });
    const path = join(socketFolder, '.s.PGSQL.5432');
    await rm(path, { force: true });
    await new PGLiteSocketServer({ db, path, maxConnections: MAX_CONNECTIONS }).start();
    close = async () => {
      await rm(socketFolder, { recursive: true, force: true });
      await db.close();
    };
  },
  stop: () => close(),
});
