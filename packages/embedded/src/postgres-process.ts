// Postgres, as PGlite, on a Unix socket.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { runStore } from './child.ts';
import type { PostgresOptions } from './postgres.ts';

const MAX_CONNECTIONS = 32;

// Optimising PGlite's WebAssembly takes a core from ingestion after each start, and 50 MB, for queries hardly faster.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');

/** Made aside and then moved, since a cluster that was killed half made never opens. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  await (await PGlite.create(draft)).close();
  await rename(draft, folder);
}

let close = async (): Promise<void> => {};

await runStore<PostgresOptions>({
  async start({ folder, socketFolder }) {
    if (!existsSync(folder)) await create(folder);
    const db = await PGlite.create(folder);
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
