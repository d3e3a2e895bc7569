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
import { type Ledger, openSignedTree, TAMPERED, type VerifiedState } from './ledger.ts';
import { findLostCheckpoints, ROLLED_BACK, Witness } from './witness.ts';

const ENTRIES_PER_SEAL = 2000;

/** The entry as it is to be sealed, or `null` if Annals didn't write it. A batch that is still pending is given up. */
export function admitted(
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

/** Gives each entry that is ready its number, and returns the tree that they make. `null` if the stored one is not Annals'. */
async function append(locked: LockedLedger, footing: VerifiedState, signed: Tree | null): Promise<Tree | null> {
  const edge = await locked.readFrontier(signed?.size ?? 0);
  const frontier = new Frontier(signed?.size ?? 0, edge ?? []);
  if (signed && (!edge || frontier.root !== signed.root)) return null;
  // Their sealer is about to sign them, or has died.
  for (const stored of await locked.readNumberedFrom(frontier.size)) {
    if (stored.number !== frontier.size || admitted(stored, footing) !== stored) return null;
    if (frontier.append(hashLeaf(stored.text)).join('') !== stored.subtrees) return null;
  }
  const ready = (await locked.lockReadyEntries(ENTRIES_PER_SEAL)).map((stored): StoredEntry => {
    const entry = admitted(stored, footing);
    if (!entry) return { ...stored, state: 'refused' };
    return { ...entry, number: frontier.size, subtrees: frontier.append(hashLeaf(entry.text)).join('') };
  });
  if (ready.length > 0) await locked.rewrite(ready);
  return frontier.size > 0 ? { size: frontier.size, root: frontier.root } : null;
}

/** Signs the log's tree as it grows. Any number of processes may do so at once. */
export class Sealer {
  readonly #ledger: Ledger;
  readonly #witness: Witness;
  readonly #name = randomUUID();
  /** The last checkpoint that was found to extend all that had been seen. */
  #checked: string | null = null;
  /** What this process last meant to sign, or else what stopped it. */
  #seen: Checkpoint[] = [];

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#witness = new Witness(ledger.settings);
  }

  /** Seals what is ready. `observe` is told of what was waiting, also if that then fails. */
  async seal(observe: (backlog: SealBacklog) => void): Promise<void> {
    const ledger = this.#ledger;
    const backlog = await readSealBacklog(ledger.stores.postgres);
    observe(backlog);
    const { checkpoint, numbered, waitingSeconds } = backlog;
    const isChecked = checkpoint !== null && checkpoint === this.#checked;
    if (isChecked && waitingSeconds === null && numbered === readCheckpoint(checkpoint).size) return;

    const footing = await ledger.current();
    const { state, key, head } = footing;
    const signed = openSignedTree(footing);
    if (head.checkpoint === null || head.checkpoint !== this.#checked) {
      this.#checked = null;
      await this.#check(footing, signed, signed, await this.#witness.seen(state.origin));
      if (head.checkpoint) await this.#keep(head.checkpoint);
    }

    const tree = await ledger.withLockIfUnchanged(footing, async (locked) =>
      locked.head.checkpoint === head.checkpoint ? append(locked, footing, signed) : undefined,
    );
    if (tree === null) throw new Outage(TAMPERED);
    if (!tree || tree.size === signed?.size) return;

    const next = { ...tree, origin: state.origin };
    // A tree head replaces this process's last one, so it must extend that.
    await this.#refuseLost(footing, next, this.#seen);
    this.#seen = [next];
    await insertTreeHeads(ledger.stores.clickhouse, [{ ...next, sealer: this.#name }]);
    await this.#check(footing, signed, next, []);
    const note = signCheckpoint(next, key);
    await this.#keep(note);
    await ledger.withLockIfUnchanged(footing, async (locked) => {
      const { checkpoint: stored } = locked.head;
      if (stored === head.checkpoint || (stored && readCheckpoint(stored).size < next.size))
        await locked.updateHead({ checkpoint: note });
    });
  }

  async #keep(note: string): Promise<void> {
    await this.#witness.keep(note);
    this.#checked = note;
  }

  async #check(
    footing: VerifiedState,
    signed: Tree | null,
    tree: Tree | null,
    more: readonly Checkpoint[],
  ): Promise<void> {
    const heads = await readTreeHeads(this.#ledger.stores.clickhouse, footing.state.origin, signed?.size ?? 0);
    await this.#refuseLost(footing, tree, [...this.#seen, ...more, ...heads]);
  }

  async #refuseLost({ state }: VerifiedState, tree: Tree | null, seen: readonly Checkpoint[]): Promise<void> {
    const lost = await findLostCheckpoints(this.#ledger.stores.postgres, state, tree, seen);
    if (lost.length === 0) return;
    this.#seen = lost;
    this.#checked = null;
    throw new Outage(ROLLED_BACK);
  }
}
