// Rebuilds each batch's Merkle root from its leaves and tombstones, and compares it with the registered root.

import { toUuid } from '@annals/record';
import {
  atPositions,
  type LedgerView,
  MAX_CHUNK_ROWS,
  type PositionedLeaf,
  readLeaves,
  readTombstones,
  type Tombstone,
} from '@annals/store';
import { type Batch, computeRoot, type Hash, hashRowLeaf } from '@annals/tlog';
import type { Discrepancy } from './discrepancy.ts';
import type { RemovalChecker } from './removals.ts';

const BATCHES_PER_QUERY = 2000;
const MAX_ROWS_IN_MESSAGE = 20;

export interface CheckedBatch {
  batch: Batch;
  /** Whether every position has a leaf or a tombstone, and they add up to the registered root. */
  isIntact: boolean;
  found: Discrepancy[];
}

/** `isCommitted` tells whether a tombstone's removal has a control entry. Only such a tombstone can replace a leaf. */
export function checkBatch(
  batch: Batch,
  leaves: readonly PositionedLeaf[],
  tombstones: readonly Tombstone[],
  isCommitted: (tombstone: Tombstone) => boolean,
): CheckedBatch {
  const hashes: Hash[] = [];
  let hasConflict = false;
  const place = (position: number, hash: Hash): void => {
    if (position >= batch.leaves || (hashes[position] ?? hash) !== hash) hasConflict = true;
    else hashes[position] = hash;
  };
  for (const leaf of leaves) place(leaf.position, hashRowLeaf(leaf));
  for (const { position, hash } of tombstones.filter(isCommitted)) place(position, hash);
  const missing = batch.leaves - hashes.filter(Boolean).length;
  const isIntact = missing === 0 && !hasConflict && computeRoot(hashes) === batch.root;

  const found: Discrepancy[] = [];
  const id = toUuid(batch.id);
  const report = (kind: Discrepancy['kind'], what: string): void =>
    void found.push({ kind, id, sentence: `Batch ${id}, received at ${new Date(batch.at).toISOString()}: ${what}` });
  // A batch that isn't done may lack leaves: its writer may have died while inserting them, and so before any row.
  if (missing > 0 && batch.state === 'done') {
    const hasForgedRemoval = tombstones.some(({ position }) => position < batch.leaves && !hashes[position]);
    const how = hasForgedRemoval ? ', under a removal that Annals never sealed' : '';
    report(
      hasForgedRemoval ? 'removal' : 'batch',
      `${missing} of its ${batch.leaves} rows have lost their leaves${how}`,
    );
  }
  if (hasConflict || (missing === 0 && !isIntact)) {
    const rows = leaves.length <= MAX_ROWS_IN_MESSAGE ? `: ${leaves.map((leaf) => toUuid(leaf.id)).join(', ')}` : '';
    report('batch', `its leaves have been changed, so none of its ${leaves.length} rows can be verified${rows}`);
  }
  return { batch, isIntact, found };
}

/** Splits the batches into groups whose leaves fit in memory and whose ids fit in one query. */
function groupBatches(batches: readonly Batch[]): Batch[][] {
  const groups: Batch[][] = [];
  let leavesInGroup = Number.POSITIVE_INFINITY;
  for (const batch of batches) {
    if (leavesInGroup + batch.leaves > MAX_CHUNK_ROWS || groups.at(-1)?.length === BATCHES_PER_QUERY) {
      groups.push([]);
      leavesInGroup = 0;
    }
    groups.at(-1)?.push(batch);
    leavesInGroup += batch.leaves;
  }
  return groups;
}

export async function* checkBatches(
  view: LedgerView,
  removals: RemovalChecker,
  batches: readonly Batch[],
): AsyncGenerator<CheckedBatch[]> {
  for (const group of groupBatches(batches)) {
    const inGroup = atPositions({ batches: group.map(({ id }) => id) });
    // A leaf is deleted only after its tombstone is written. So if we read the leaves first, we see at least one of them.
    const leaves = Map.groupBy(await readLeaves(view, inGroup), ({ batch }) => batch);
    const allTombstones = await readTombstones(view, inGroup);
    const getRemovalStatus = await removals.check(allTombstones);
    const isCommitted = (tombstone: Tombstone): boolean => getRemovalStatus(tombstone) !== 'unknown';
    const tombstones = Map.groupBy(allTombstones, ({ batch }) => batch);
    yield group.map((batch) =>
      checkBatch(batch, leaves.get(batch.id) ?? [], tombstones.get(batch.id) ?? [], isCommitted),
    );
  }
}
