// The two changes that an operator makes by hand: a new key, and a new origin.
import { randomBytes } from 'node:crypto';
import { ownEvent } from '@annals/own-events';
import { Outage, StartError } from '@annals/runtime';
import {
  areAllRowsStored,
  atPositions,
  LockedLedger,
  readEntriesById,
  readLeaves,
  type StoredEntry,
  streamBatchIds,
} from '@annals/store';
import { type Batch, type Checkpoint, Frontier, type LedgerKey, signCheckpoint, verifierKey } from '@annals/tlog';
import { authenticateBatch, buildBatch } from './batch.ts';
import { deadLetterKeys } from './dead-letters.ts';
import { unwrapErasureKey } from './erased-rows.ts';
import { type Ledger, newOrigin, openSignedTree, TAMPERED, WRONG_KEY, writeControlEntry } from './ledger.ts';
import { admitted } from './sealer.ts';
import { LedgerState } from './state.ts';

/** The checkpoint that the ledger has now, if `state`'s key signed it and its entries still add up to it. */
async function soundTree(locked: LockedLedger, state: LedgerState): Promise<Checkpoint | null | undefined> {
  try {
    const tree = openSignedTree({ state, head: locked.head });
    const edge = tree && (await locked.readFrontier(tree.size));
    return !tree || (edge && new Frontier(tree.size, edge).root === tree.root) ? tree : undefined;
  } catch (error) {
    if (error instanceof Outage) return undefined;
    throw error;
  }
}

/** From now on only `next` signs and vouches. Batches under way are given up, and their writers try again. */
export async function rotateLedgerKey(ledger: Ledger, next: LedgerKey): Promise<string> {
  for (;;) {
    const footing = await ledger.current();
    const { state } = footing;
    const { publicKey } = next;
    const key = verifierKey(state.origin, publicKey);
    if (state.keys.some((earlier) => earlier.verifierKey === key))
      throw new StartError('ANNALS_LEDGER_KEY must begin with a new key, followed by the current one');
    const deed = {
      kind: 'key' as const,
      publicKey,
      erasureKey: next.wrapKey(unwrapErasureKey(footing)),
      deadLetterKeys: next.wrapKey(Buffer.concat(deadLetterKeys(footing))),
    };
    const events = [ownEvent(ledger.settings, { name: 'audit.ledger_key.rotated', data: { publicKey: key } })];

    const isDone = await ledger.withLockIfUnchanged(footing, async (locked) => {
      const tree = await soundTree(locked, state);
      if (tree === undefined) return false;
      const unsigned = (await locked.lockUnsealedEntries(tree?.size ?? 0)).flatMap(
        (stored) => admitted(stored, footing) ?? [],
      );
      await locked.rewrite(
        unsigned.map((entry) => (entry.state === 'decree' ? entry : { ...entry, mac: next.mac(entry.text) })),
      );
      if (tree) await locked.updateHead({ checkpoint: signCheckpoint(tree, next) });
      await writeControlEntry(locked, next, { change: deed, events });
      return true;
    });
    if (isDone === false) throw new Outage(TAMPERED);
    if (isDone) return key;
  }
}

export interface RestartPlan {
  state: LedgerState;
  /** The log's key, or `undefined` if that is lost. */
  key: LedgerKey | undefined;
  /** The tip that the head had. */
  tip: string | null;
  /** Batches that ClickHouse has and the ledger doesn't. Nothing shows that Annals wrote them. */
  adoptions: Batch[];
}

/** Finds what a restart would take on trust. It changes nothing, but to begin a log that has no entry. */
export async function planRestart(ledger: Ledger, isKeyLost: boolean, signal: AbortSignal): Promise<RestartPlan> {
  if ((await ledger.inspect()).links.length === 0) await ledger.current();
  const { head, links, ...found } = await ledger.inspect();
  const state = isKeyLost
    ? new LedgerState(
        links,
        links.find(({ hash }) => hash === head.tip),
      )
    : found.state;
  const key = (await ledger.keyring()).find(({ publicKey }) => publicKey === state.publicKey);
  if (!key && !isKeyLost) throw new StartError(`${WRONG_KEY}. If it is gone for good, add --lost-key`);
  if (!state.isUnbroken || state.tip === null) throw new Outage(`${TAMPERED}, and restore a backup that passes`);
  const size = openSignedTree({ state, head })?.size ?? 0;

  const view = ledger.view(signal);
  const isKept = (stored: StoredEntry): boolean =>
    (stored.number !== null && stored.number < size) || Boolean(key && admitted(stored, { state, key }));
  const unknown: string[] = [];
  for await (const ids of streamBatchIds(view)) {
    const kept = new Set((await readEntriesById(ledger.stores.postgres, ids)).filter(isKept).map(({ id }) => id));
    unknown.push(...ids.filter((id) => !kept.has(id)));
  }
  const adoptions: Batch[] = [];
  for (const id of unknown.sort()) {
    const seats = atPositions({ batches: [id] });
    const leaves = (await readLeaves(view, seats)).sort((a, b) => a.position - b.position);
    if (leaves.length === 0 || leaves.some(({ position }, at) => position !== at)) continue;
    adoptions.push({
      ...buildBatch(id, leaves, (await areAllRowsStored(view, seats)) ? 'done' : 'abandoned'),
      adopted: true,
    });
  }
  return { state, key, tip: head.tip, adoptions };
}

/** Goes on from the entries that the stored checkpoint covers, under a new origin. Returns its public key. */
export async function restartLedger(
  ledger: Ledger,
  { state, key, tip, adoptions }: RestartPlan,
  reason: string,
): Promise<string> {
  const next = key ?? (await ledger.keyring())[0];
  if (!next) throw new StartError(WRONG_KEY);
  const origin = newOrigin();
  const publicKey = verifierKey(origin, next.publicKey);
  const keys = {
    publicKey: next.publicKey,
    erasureKey: key ? state.wrappedErasureKey : next.wrapKey(randomBytes(32)),
    deadLetterKeys: key && state.wrappedDeadLetterKeys,
  };
  const adoptedCount = adoptions.reduce((sum, { leaves }) => sum + leaves, 0);
  const data = { origin, earlierOrigin: state.origin, publicKey, reason, adoptedCount };
  const events = [ownEvent(ledger.settings, { name: 'audit.ledger.restarted', data })];

  const refusal = await LockedLedger.withLock(ledger.stores.postgres, async (locked) => {
    if (locked.head.tip !== tip) return 'The ledger has changed meanwhile. Run this again';
    const tree = await soundTree(locked, state);
    if (tree === undefined) return `${TAMPERED}, and restore a backup that passes`;
    const kept: StoredEntry[] = [];
    const dropped: string[] = [];
    for (const stored of await locked.lockUnsealedEntries(tree?.size ?? 0)) {
      const entry = admitted(stored, { state, key: next });
      if (entry) kept.push({ ...entry, number: null, subtrees: null });
      else dropped.push(stored.id);
    }
    await locked.remove(dropped);
    await locked.rewrite(kept);
    for (const batch of adoptions) await locked.add({ ...authenticateBatch(batch, next), state: batch.state });
    await locked.updateHead({ tip: state.tip, checkpoint: tree && signCheckpoint({ ...tree, origin }, next) });
    await writeControlEntry(locked, next, {
      change: { kind: 'origin', origin, kept: tree?.size ?? 0, reason, ...keys },
      events,
    });
    return null;
  });
  if (refusal) throw new Outage(refusal);
  return publicKey;
}
