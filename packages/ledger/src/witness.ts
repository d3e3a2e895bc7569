// What the ledger was seen to be, from outside Postgres, and whether it still begins that way.
import { hash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { describeError, getErrorCode, Outage, type Settings, syncFolder } from '@annals/runtime';
import { type ClickHouse, insertTreeHeads, type Postgres, readPath } from '@annals/store';
import { type Checkpoint, consistencySpans, readCheckpoint, type Tree, verifyConsistency } from '@annals/tlog';
import type { LedgerState } from './state.ts';

const EXTENSION = '.checkpoint';

export const ROLLED_BACK =
  'The stores have been rolled back: the log no longer extends a tree that it had. Run `annals verify`, and then `annals ledger restart` to go on';

/** The root of a tree that no log has, and whose size none reaches. */
export const RESTORED_ROOT: string = '0'.repeat(64);

/**
 * Has a restored log count as rolled back, also where no later checkpoint has survived. It would otherwise sign a second
 * history under its origin, and expire rows whose holds it has lost.
 */
export function markRestored(clickhouse: ClickHouse, origin: string): Promise<void> {
  return insertTreeHeads(clickhouse, [{ origin, sealer: 'restore', size: 2 ** 48, root: RESTORED_ROOT }]);
}

/** Whether the smaller of two trees is how the larger begins. The stored hashes only supply the proof. */
export async function areConsistent(postgres: Postgres, one: Tree, other: Tree): Promise<boolean> {
  if (one.size === other.size) return one.root === other.root;
  const [earlier, later] = one.size < other.size ? [one, other] : [other, one];
  const path = await readPath(postgres, consistencySpans(earlier.size, later.size));
  return path !== null && verifyConsistency(earlier, later, path);
}

/** Whether a tree that was once seen is still in the log. It may be ahead of `tree`, if another process is. */
export async function isStillInLog(postgres: Postgres, seen: Tree, tree: Tree | null): Promise<boolean> {
  if (tree && tree.size >= seen.size) return areConsistent(postgres, seen, tree);
  const [stored] = (await readPath(postgres, [[0, seen.size]])) ?? [];
  return stored === seen.root && (!tree || areConsistent(postgres, seen, tree));
}

/** Those of the trees once seen that the log has lost, and that no restart has accounted for. */
export async function findLostCheckpoints(
  postgres: Postgres,
  state: LedgerState,
  tree: Tree | null,
  seen: readonly Checkpoint[],
): Promise<Checkpoint[]> {
  const lost: Checkpoint[] = [];
  for (const one of new Map(seen.map((each) => [each.origin + each.root, each])).values()) {
    const isAccountedFor =
      one.origin === state.origin ? await isStillInLog(postgres, one, tree) : state.supersedes(one.origin);
    if (!isAccountedFor) lost.push(one);
  }
  return lost;
}

/** The last checkpoint, in the data folder, where a restore of both stores doesn't reach it. */
export class Witness {
  readonly #folder: string;
  readonly #name: string;

  /** A folder may serve several logs in turn, so the file is named for where Postgres is. */
  constructor({ ANNALS_DATA_DIR, ANNALS_POSTGRES_URL }: Settings) {
    const url = ANNALS_POSTGRES_URL ? new URL(ANNALS_POSTGRES_URL) : null;
    this.#folder = resolve(ANNALS_DATA_DIR, 'witness');
    this.#name = (url ? hash('sha256', url.host + url.pathname).slice(0, 16) : 'embedded') + EXTENSION;
  }

  /** What was seen at this address, and of this origin at any other. */
  async seen(origin: string): Promise<Checkpoint[]> {
    try {
      const names = await readdir(this.#folder).catch((error) =>
        getErrorCode(error) === 'ENOENT' ? [] : Promise.reject(error),
      );
      const seen: Checkpoint[] = [];
      for (const name of names.filter((one) => one.endsWith(EXTENSION))) {
        const checkpoint = readCheckpoint(await readFile(join(this.#folder, name), 'utf8'));
        if (name === this.#name || checkpoint.origin === origin) seen.push(checkpoint);
      }
      return seen;
    } catch (error) {
      throw new Outage(`A checkpoint in ${this.#folder} can't be read (${describeError(error)})`);
    }
  }

  /** Unless it has a later one of that origin. */
  async keep(note: string): Promise<void> {
    const { origin, size } = readCheckpoint(note);
    if ((await this.seen(origin)).some((seen) => seen.origin === origin && seen.size > size)) return;
    const draft = join(this.#folder, `${randomUUID()}.new`);
    try {
      const firstMade = await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      for (let made = this.#folder; firstMade && made.startsWith(firstMade); made = dirname(made))
        await syncFolder(dirname(made));
      await writeFile(draft, note, { flush: true });
      await rename(draft, join(this.#folder, this.#name));
      await syncFolder(this.#folder);
    } catch (error) {
      // On a full disk, every attempt would leave an empty draft.
      await rm(draft, { force: true }).catch(() => {});
      throw new Outage(`The checkpoint can't be kept in ${this.#folder} (${describeError(error)})`);
    }
  }
}
