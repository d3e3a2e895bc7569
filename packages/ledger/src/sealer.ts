// Sealing numbers the entries that are ready, adds them to the Merkle tree, and signs the new root as a checkpoint.
import { randomUUID } from 'node:crypto';
import { Outage } from '@annals/runtime';
import {
  insertTreeHeads,
  type LockedLedger,
  readSealBacklog,
  readTreeHeads,
  type SealBacklog,
  type StoredEntry,
} from '@annals/store';
import {
  type Checkpoint,
  Frontier,
  hashLeaf,
  parseLedgerEntry,
  readCheckpoint,
  signCheckpoint,
  type Tree,
} from '@annals/tlog';
import { authenticateBatch } from './batch.ts';
import { openSignedTree, TAMPERED, type VerifiedState } from './ledger.ts';
import type { LedgerParts } from './parts.ts';
import { createPathReader, findLostCheckpoints, ROLLED_BACK } from './rollback.ts';

const ENTRIES_PER_SEAL = 2000;

/** Returns the entry as it will be sealed, or `null` if Annals didn't write it. A pending batch becomes abandoned. */
export function prepareForSealing(
  stored: StoredEntry,
  { state, key }: Pick<VerifiedState, 'state' | 'key'>,
): StoredEntry | null {
  const entry = parseLedgerEntry(stored.text);
  if (entry?.id !== stored.id) return null;
  if (entry.kind !== 'batch') return state.links.has(hashLeaf(stored.text)) ? stored : null;
  if (!key.hasValidMac(stored)) return null;
  if (entry.state !== 'pending') return stored;
  return { ...stored, ...authenticateBatch({ ...entry, state: 'abandoned' }, key), state: 'abandoned' };
}

/** Numbers the entries that are ready, and returns the new tree. Returns `null` if the stored tree has been changed. */
async function extendTree(locked: LockedLedger, verified: VerifiedState, signed: Tree | null): Promise<Tree | null> {
  const roots = await locked.readFrontier(signed?.size ?? 0);
  const frontier = new Frontier(signed?.size ?? 0, roots ?? []);
  if (signed && (!roots || frontier.root !== signed.root)) return null;
  // These entries are numbered but not signed. The sealer that numbered them is about to sign them, or has died.
  for (const stored of await locked.readNumberedFrom(frontier.size)) {
    if (stored.number !== frontier.size || prepareForSealing(stored, verified) !== stored) return null;
    if (frontier.append(hashLeaf(stored.text)).join('') !== stored.subtrees) return null;
  }
  const ready = (await locked.lockReadyEntries(ENTRIES_PER_SEAL)).map((stored): StoredEntry => {
    const entry = prepareForSealing(stored, verified);
    if (!entry) return { ...stored, state: 'refused' };
    return { ...entry, number: frontier.size, subtrees: frontier.append(hashLeaf(entry.text)).join('') };
  });
  if (ready.length > 0) await locked.rewrite(ready);
  return frontier.size > 0 ? { size: frontier.size, root: frontier.root } : null;
}

export type SealerDependencies = Pick<LedgerParts, 'ledger' | 'witness' | 'clickhouse' | 'postgres'>;

/** Signs the log's tree as it grows. Any number of processes may seal at the same time. */
export class Sealer {
  readonly #dependencies: SealerDependencies;
  readonly #id = randomUUID();
  /** The last checkpoint that was found to extend every tree seen so far. */
  #checkedNote: string | null = null;
  /** The tree that this process last meant to sign or, after a rollback, the trees that the log has lost. */
  #seen: Checkpoint[] = [];

  constructor(dependencies: SealerDependencies) {
    this.#dependencies = dependencies;
  }

  /** Seals the entries that are ready. `onBacklog` is called first, so it learns of the backlog even if sealing fails. */
  async seal(onBacklog: (backlog: SealBacklog) => void): Promise<void> {
    const { ledger, witness, clickhouse, postgres } = this.#dependencies;
    const backlog = await readSealBacklog(postgres);
    onBacklog(backlog);
    const { checkpoint, numbered, waitingSeconds } = backlog;
    const isChecked = checkpoint !== null && checkpoint === this.#checkedNote;
    if (isChecked && waitingSeconds === null && numbered === readCheckpoint(checkpoint).size) return;

    const verified = await ledger.current();
    const { state, key, head } = verified;
    const signed = openSignedTree(verified);
    const readOtherHeads = (): Promise<Checkpoint[]> => readTreeHeads(clickhouse, state.origin, signed?.size ?? 0);
    if (head.checkpoint === null || head.checkpoint !== this.#checkedNote) {
      this.#checkedNote = null;
      await this.#assertExtends(verified, signed, [...(await witness.read(state.origin)), ...(await readOtherHeads())]);
      if (head.checkpoint) await this.#saveToWitness(head.checkpoint);
    }

    const tree = await ledger.withLockIfUnchanged(verified, async (locked) =>
      locked.head.checkpoint === head.checkpoint ? extendTree(locked, verified, signed) : undefined,
    );
    if (tree === null) throw new Outage(TAMPERED);
    if (!tree || tree.size === signed?.size) return;

    const next = { ...tree, origin: state.origin };
    // The new tree head replaces this process's previous one in ClickHouse, so it must extend the previous one.
    await this.#assertExtends(verified, next, []);
    this.#seen = [next];
    await insertTreeHeads(clickhouse, [{ ...next, sealer: this.#id }]);
    await this.#assertExtends(verified, next, await readOtherHeads());
    const note = signCheckpoint(next, key);
    await this.#saveToWitness(note);
    await ledger.withLockIfUnchanged(verified, async (locked) => {
      const { checkpoint: stored } = locked.head;
      if (stored === head.checkpoint || (stored && readCheckpoint(stored).size < next.size))
        await locked.updateHead({ checkpoint: note });
    });
  }

  async #saveToWitness(note: string): Promise<void> {
    await this.#dependencies.witness.save(note);
    this.#checkedNote = note;
  }

  /** Throws if the log has lost a tree that this process remembers, or one of `others`. */
  async #assertExtends({ state }: VerifiedState, tree: Tree | null, others: readonly Checkpoint[]): Promise<void> {
    const paths = createPathReader(this.#dependencies.postgres);
    const lost = await findLostCheckpoints(paths, state, tree, [...this.#seen, ...others]);
    if (lost.length === 0) return;
    this.#seen = lost;
    this.#checkedNote = null;
    throw new Outage(ROLLED_BACK);
  }
}
