// The two changes that an operator makes by hand: rotating the ledger key, and restarting the log under a new origin.
import { randomBytes } from 'node:crypto';
import { buildOwnEvent } from '@annals/own-events';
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
import { listDeadLetterKeys } from './dead-letters.ts';
import { unwrapErasureKey } from './erased-rows.ts';
import { newOrigin } from './ids.ts';
import { openSignedTree, TAMPERED, WRONG_KEY, writeControlEntry } from './ledger.ts';
import type { LedgerParts } from './parts.ts';
import { prepareForSealing } from './sealer.ts';
import { LedgerState } from './state.ts';

/**
 * Returns the stored checkpoint, or `null` if there is none yet. Returns `tampered` if the state's key didn't sign the
 * checkpoint, or if the stored subtree roots no longer add up to it.
 */
async function readSignedTree(locked: LockedLedger, state: LedgerState): Promise<Checkpoint | null | 'tampered'> {
  try {
    const tree = openSignedTree({ state, head: locked.head });
    const roots = tree && (await locked.readFrontier(tree.size));
    return !tree || (roots && new Frontier(tree.size, roots).root === tree.root) ? tree : 'tampered';
  } catch (error) {
    if (error instanceof Outage) return 'tampered';
    throw error;
  }
}

/**
 * Makes `next` the only key that signs and authenticates entries, and returns its verifier key. Pending batches are
 * abandoned, and their writers try again.
 */
export async function rotateLedgerKey(
  { ledger, eventNames }: Pick<LedgerParts, 'ledger' | 'eventNames'>,
  next: LedgerKey,
): Promise<string> {
  for (;;) {
    const verified = await ledger.current();
    const { state } = verified;
    const { publicKey } = next;
    const nextVerifierKey = verifierKey(state.origin, publicKey);
    if (state.keys.some((earlier) => earlier.verifierKey === nextVerifierKey))
      throw new StartError('ANNALS_LEDGER_KEY must begin with a new key, followed by the current one');
    const change = {
      kind: 'key' as const,
      publicKey,
      erasureKey: next.wrapKey(unwrapErasureKey(verified)),
      deadLetterKeys: next.wrapKey(Buffer.concat(listDeadLetterKeys(verified))),
    };
    const events = [
      buildOwnEvent(eventNames, { name: 'audit.ledger_key.rotated', data: { publicKey: nextVerifierKey } }),
    ];

    const outcome = await ledger.withLockIfUnchanged(verified, async (locked) => {
      const tree = await readSignedTree(locked, state);
      if (tree === 'tampered') return tree;
      const unsealed = (await locked.lockUnsealedEntries(tree?.size ?? 0)).flatMap(
        (stored) => prepareForSealing(stored, verified) ?? [],
      );
      // Control entries keep their HMACs, because the chain authenticates them.
      await locked.rewrite(
        unsealed.map((entry) => (entry.state === 'decree' ? entry : { ...entry, mac: next.mac(entry.text) })),
      );
      if (tree) await locked.updateHead({ checkpoint: signCheckpoint(tree, next) });
      await writeControlEntry(locked, next, { change, events });
      return 'rotated';
    });
    if (outcome === 'tampered') throw new Outage(TAMPERED);
    if (outcome === 'rotated') return nextVerifierKey;
  }
}

export interface RestartPlan {
  state: LedgerState;
  /** The log's key, or `undefined` if it is lost. */
  key: LedgerKey | undefined;
  /** The head's tip when the plan was made. The restart is refused if the tip has changed since. */
  tip: string | null;
  /** Batches that ClickHouse has and the ledger doesn't. Nothing shows that Annals wrote them. */
  adoptions: Batch[];
}

/** Finds what a restart would accept on trust. It changes nothing, except that it begins a log that is empty. */
export async function planRestart(
  { ledger, keyring, postgres, openView }: Pick<LedgerParts, 'ledger' | 'keyring' | 'postgres' | 'openView'>,
  isKeyLost: boolean,
  signal: AbortSignal,
): Promise<RestartPlan> {
  if ((await ledger.readUnverified()).links.length === 0) await ledger.current();
  const { head, links, state: authenticated } = await ledger.readUnverified();
  // Without the key no entry can be authenticated, so we trust the entry that the head names.
  const linkAtHead = links.find(({ hash }) => hash === head.tip);
  const state = isKeyLost ? new LedgerState(links, linkAtHead) : authenticated;
  const key = (await keyring()).find(({ publicKey }) => publicKey === state.publicKey);
  if (!key && !isKeyLost) throw new StartError(`${WRONG_KEY}. If it is gone for good, add --lost-key`);
  if (!state.isUnbroken || state.tip === null) throw new Outage(`${TAMPERED}, and restore a backup that passes`);
  const size = openSignedTree({ state, head })?.size ?? 0;

  const view = openView(signal);
  const isKept = (stored: StoredEntry): boolean =>
    (stored.number !== null && stored.number < size) || Boolean(key && prepareForSealing(stored, { state, key }));
  const unregistered: string[] = [];
  for await (const ids of streamBatchIds(view)) {
    const kept = new Set((await readEntriesById(postgres, ids)).filter(isKept).map(({ id }) => id));
    unregistered.push(...ids.filter((id) => !kept.has(id)));
  }
  const adoptions: Batch[] = [];
  for (const id of unregistered.sort()) {
    const inBatch = atPositions({ batches: [id] });
    const leaves = (await readLeaves(view, inBatch)).sort((a, b) => a.position - b.position);
    if (leaves.length === 0 || leaves.some(({ position }, index) => position !== index)) continue;
    const batchState = (await areAllRowsStored(view, inBatch)) ? 'done' : 'abandoned';
    adoptions.push({ ...buildBatch(id, leaves, batchState), adopted: true });
  }
  return { state, key, tip: head.tip, adoptions };
}

/** Continues the log under a new origin, from the entries that the stored checkpoint covers. Returns the verifier key. */
export async function restartLedger(
  { keyring, postgres, eventNames }: Pick<LedgerParts, 'keyring' | 'postgres' | 'eventNames'>,
  { state, key, tip, adoptions }: RestartPlan,
  reason: string,
): Promise<string> {
  const next = key ?? (await keyring())[0];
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
  const events = [buildOwnEvent(eventNames, { name: 'audit.ledger.restarted', data })];

  const refusal = await LockedLedger.withLock(postgres, async (locked) => {
    if (locked.head.tip !== tip) return 'The ledger has changed meanwhile. Run this again';
    const tree = await readSignedTree(locked, state);
    if (tree === 'tampered') return `${TAMPERED}, and restore a backup that passes`;
    const kept: StoredEntry[] = [];
    const dropped: string[] = [];
    for (const stored of await locked.lockUnsealedEntries(tree?.size ?? 0)) {
      const entry = prepareForSealing(stored, { state, key: next });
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
