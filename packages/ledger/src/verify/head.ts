// Checks what everything else is checked against: the decrees, and the signed tree.

import { toUuid } from '@annals/record';
import { StartError } from '@annals/runtime';
import { countUnsealed, readTreeHeads } from '@annals/store';
import { type Checkpoint, openCheckpoint, readCheckpoint, Unproven, verifierKey } from '@annals/tlog';
import { readAuthenticList } from '../erased-rows.ts';
import { type Ledger, WRONG_KEY } from '../ledger.ts';
import type { LedgerState } from '../state.ts';
import { findLostCheckpoints, isStillInLog, RESTORED_ROOT, Witness } from '../witness.ts';
import type { Discrepancy } from './discrepancy.ts';

export interface CheckedHead {
  state: LedgerState;
  /** The largest signed tree that the log still has. */
  tree: Checkpoint | null;
  /** How many entries that tree doesn't cover. Nothing shows that those are all there. */
  unsealed: number;
  /** Whether there was a checkpoint from outside the stores to hold them against. */
  isWitnessed: boolean;
  found: Discrepancy[];
}

const describe = (tree: Checkpoint | null): string => (tree ? `${tree.size} entries of ${tree.origin}` : 'nothing');

/** `saved` are checkpoints that an auditor kept. */
export async function checkHead(ledger: Ledger, saved: readonly string[]): Promise<CheckedHead> {
  const { clickhouse, postgres } = ledger.stores;
  const found: Discrepancy[] = [];
  const say = (kind: Discrepancy['kind'], sentence: string, id: string | null = null): void =>
    void found.push({ kind, id, sentence });

  const { state, key, head, links } = await ledger.inspect();
  if (!key && links.length > 0 && state.isUnbroken)
    throw new StartError(`${WRONG_KEY}. If it does, the ledger has been replaced`);
  if (!state.isUnbroken) say('entry', 'A decree has been changed or deleted, so the holds and removals are in doubt');
  if (state.tip !== head.tip)
    say('entry', "The ledger's last decree isn't the last that this key vouches for. Was the key rotated?");
  for (const erasure of state.erasures) {
    const id = toUuid(erasure.id);
    if (!(await readAuthenticList(postgres, erasure)))
      say('entry', `Entry ${id}: its list of erased rows has been changed`, id);
  }

  let tree: Checkpoint | null = null;
  try {
    if (head.checkpoint !== null) tree = openCheckpoint(head.checkpoint, [state.verifierKey]);
  } catch (error) {
    if (!(error instanceof Unproven)) throw error;
    say('checkpoint', `The stored checkpoint is not this log's. ${error.message}`);
  }

  const stored = tree;
  const witnessed = await new Witness(ledger.settings).seen(state.origin);
  const meant = await readTreeHeads(clickhouse, state.origin, tree?.size ?? 0);
  // A log that began, or was restarted, since its decrees were read has lost nothing by that.
  const latest = (await ledger.inspect()).state.origin;
  const isNews = ({ origin }: Checkpoint): boolean => origin === latest && latest !== state.origin;
  const lost = await findLostCheckpoints(
    postgres,
    state,
    tree,
    [...witnessed, ...meant].filter((seen) => !isNews(seen)),
  );
  for (const [origin, ofOrigin] of Map.groupBy(lost, (seen) => seen.origin)) {
    const size = Math.max(...ofOrigin.map((seen) => (seen.root === RESTORED_ROOT ? 0 : seen.size)));
    const how =
      size > 0 ? `It had ${size} entries of ${origin}, and doesn't extend them` : 'It was restored from a backup';
    say('rollback', `The log has been rolled back. ${how}: it has ${describe(stored)}`);
  }
  const kept = witnessed.filter((seen) => seen.origin === state.origin && !lost.some(({ root }) => root === seen.root));

  const keyring = await ledger.keyring();
  for (const note of saved) {
    try {
      const { origin } = readCheckpoint(note);
      const known = state.keys.map((one) => one.verifierKey);
      const seen = openCheckpoint(note, [...known, ...keyring.map(({ publicKey }) => verifierKey(origin, publicKey))]);
      if (await isStillInLog(postgres, seen, stored)) kept.push(seen);
      else
        say('rollback', `The log doesn't extend the saved checkpoint of ${describe(seen)}: it has ${describe(stored)}`);
    } catch (error) {
      if (!(error instanceof Unproven)) throw error;
      say('checkpoint', `The saved checkpoint is not this log's. ${error.message}`);
    }
  }
  for (const seen of kept) if (seen.size > (tree?.size ?? 0)) tree = seen;

  const { entries: unsealed, gaps } = await countUnsealed(postgres, tree?.size ?? 0);
  if (gaps > 0) say('entry', `The entries that the signed tree doesn't cover lack ${gaps} of their numbers`);
  return { state, tree, unsealed, isWitnessed: witnessed.length + saved.length > 0, found };
}
