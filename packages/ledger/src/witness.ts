import { hash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { describeError, getErrorCode, Outage, syncFolder } from '@annals/runtime';
import { type Checkpoint, readCheckpoint } from '@annals/tlog';

const EXTENSION = '.checkpoint';

/** Keeps the latest checkpoint in the data folder, so that a rollback shows even if both stores are restored. */
export class Witness {
  readonly #folder: string;
  readonly #fileName: string;

  /** One data folder may be used with several logs, so the file is named after the address of Postgres. */
  constructor(dataFolder: string, postgresUrl: string | undefined) {
    const url = postgresUrl ? new URL(postgresUrl) : null;
    this.#folder = resolve(dataFolder, 'witness');
    this.#fileName = (url ? hash('sha256', url.host + url.pathname).slice(0, 16) : 'embedded') + EXTENSION;
  }

  /** Returns the checkpoint that was saved for this Postgres address, and those of `origin` for any other address. */
  async read(origin: string): Promise<Checkpoint[]> {
    try {
      const names = await readdir(this.#folder).catch((error) =>
        getErrorCode(error) === 'ENOENT' ? [] : Promise.reject(error),
      );
      const checkpoints: Checkpoint[] = [];
      for (const name of names.filter((candidate) => candidate.endsWith(EXTENSION))) {
        const checkpoint = readCheckpoint(await readFile(join(this.#folder, name), 'utf8'));
        if (name === this.#fileName || checkpoint.origin === origin) checkpoints.push(checkpoint);
      }
      return checkpoints;
    } catch (error) {
      throw new Outage(`A checkpoint in ${this.#folder} can't be read (${describeError(error)})`);
    }
  }

  /** Saves a signed checkpoint durably, unless a larger checkpoint of the same origin is saved already. */
  async save(note: string): Promise<void> {
    const { origin, size } = readCheckpoint(note);
    if ((await this.read(origin)).some((saved) => saved.origin === origin && saved.size > size)) return;
    const temporaryFile = join(this.#folder, `${randomUUID()}.new`);
    try {
      const firstCreated = await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      for (let created = this.#folder; firstCreated && created.startsWith(firstCreated); created = dirname(created))
        await syncFolder(dirname(created));
      await writeFile(temporaryFile, note, { flush: true });
      await rename(temporaryFile, join(this.#folder, this.#fileName));
      await syncFolder(this.#folder);
    } catch (error) {
      // On a full disk, every attempt would otherwise leave an empty file behind.
      await rm(temporaryFile, { force: true }).catch(() => {});
      throw new Outage(`The checkpoint can't be kept in ${this.#folder} (${describeError(error)})`);
    }
  }
}
