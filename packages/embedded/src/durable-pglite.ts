// PGlite, set up to keep what it has committed and to run for years.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describeError } from '@annals/runtime';
import { type ExecProtocolOptionsStream, PGlite } from '@electric-sql/pglite';
import { type Observer, PostgresFiles } from './postgres-files.ts';
import { Maintenance } from './postgres-maintenance.ts';
import type { Warn } from './supervisor.ts';
import { syncPath, syncTree } from './sync.ts';

const SETTINGS = [
  'fsync=on',
  // The default is `fdatasync`, which does nothing in PGlite's WebAssembly.
  'wal_sync_method=fsync',
  // A checkpoint keeps this much WAL to write over, and deletes the rest.
  'min_wal_size=64MB',
  'max_wal_size=64MB',
];

/** `-F` turns syncing off. */
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...SETTINGS.flatMap((setting) => ['-c', setting]),
];

const WAL_SEGMENT_BYTES = 16 * 2 ** 20;

/** Query and Sync. After any other message, a client is in the middle of a statement. */
const LAST_MESSAGES = new Set(Buffer.from('QS'));

/** Made aside and then moved, since a cluster that was killed half made never opens. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  await (await PGlite.create(draft)).close();
  await syncTree(draft);
  await rename(draft, folder);
}

/**
 * PGlite can't connect to the template databases, so nothing would ever vacuum them. Their age would keep the commit
 * log from being trimmed, and transaction ids would run out after two billion.
 */
async function dropTemplates(db: PGlite): Promise<void> {
  const { rows } = await db.query<{ name: string; is_template: boolean }>(
    "SELECT datname AS name, datistemplate AS is_template FROM pg_database WHERE datname IN ('template0', 'template1')",
  );
  for (const { name, is_template } of rows) {
    if (is_template) await db.exec(`ALTER DATABASE ${name} IS_TEMPLATE false`);
    await db.exec(`DROP DATABASE ${name}`);
  }
}

export class DurablePGlite extends PGlite {
  readonly #maintenance: Maintenance;
  readonly #observer: Observer & { warn: Warn };

  /** Opens the cluster in a folder, and creates it first if the folder is missing. */
  static async open(folder: string, observer: Observer & { warn: Warn }): Promise<DurablePGlite> {
    if (!existsSync(folder)) await createCluster(folder);
    // At every start, since the last process may have been killed just after the rename.
    await syncPath(dirname(folder));
    // A power cut can leave this file empty, and Postgres then refuses to start. The caller holds a lock of its own.
    await rm(join(folder, 'postmaster.pid'), { force: true });
    const db = new DurablePGlite(new PostgresFiles(folder, observer), observer);
    await db.waitReady.catch(async (error: unknown) => {
      // PGlite gives one sentence for every failure to start.
      const { bavail, bsize } = await statfs(folder);
      throw bavail * bsize < WAL_SEGMENT_BYTES ? new Error('its disk is full') : error;
    });
    await dropTemplates(db);
    return db;
  }

  private constructor(files: PostgresFiles, observer: Observer & { warn: Warn }) {
    super({ fs: files, startParams: START_PARAMS });
    this.#maintenance = new Maintenance(this, () => files.walBytesWritten);
    this.#observer = observer;
  }

  /**
   * The socket server passes each message of each client through here, one at a time. All clients share one session,
   * so maintenance runs only just after a client has finished a transaction and has been sent its answer.
   */
  override async execProtocolRawStream(message: Uint8Array, options: ExecProtocolOptionsStream): Promise<void> {
    // After an exception here, the socket server would never serve another message.
    await super.execProtocolRawStream(message, options).catch(() => this.#observer.onPanic());
    if (!LAST_MESSAGES.has(message[0] ?? 0) || this.isInTransaction()) return;
    await this.#maintenance
      .step()
      .catch((error: unknown) => this.#observer.warn(`a checkpoint or a vacuum failed (${describeError(error)})`));
  }
}
