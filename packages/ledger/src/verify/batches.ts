// Rebuilds batches' trees from their leaves and stubs.

import { toUuid } from '@annals/record';
import {
  atPositions,
  type LeafPosition,
  type LedgerView,
  MAX_CHUNK_ROWS,
  readLeaves,
  readTombstones,
} from '@annals/store';
import { type Batch, computeRoot, type Hash, hashRowLeaf } from '@annals/tlog';
import type { Discrepancy } from './discrepancy.ts';
import type { Removals } from './removals.ts';

const BATCHES_PER_QUERY = 2000;
const MAX_NAMED = 20;

export interface RebuiltBatch {
  batch: Batch;
  /** Whether its leaves are all there, and are the ones that it was registered with. */
  isWhole: boolean;
  found: Discrepancy[];
}

function groupsOf(batches: readonly Batch[]): Batch[][] {
  const groups: Batch[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const batch of batches) {
    if (size + batch.leaves > MAX_CHUNK_ROWS || groups.at(-1)?.length === BATCHES_PER_QUERY)
      [size] = [0, groups.push([])];
    groups.at(-1)?.push(batch);
    size += batch.leaves;
  }
  return groups;
}

export async function* rebuild(
  view: LedgerView,
  removals: Removals,
  batches: readonly Batch[],
): AsyncGenerator<RebuiltBatch[]> {
  for (const group of groupsOf(batches)) {
    const seats = atPositions({ batches: group.map(({ id }) => id) });
    // A leaf is deleted only after its stub is there, so in this order neither can slip between the two reads.
    const leaves = Map.groupBy(await readLeaves(view, seats), ({ batch }) => batch);
    const allStubs = await readTombstones(view, seats);
    const soundnessOf = await removals.of(allStubs);
    const stubs = Map.groupBy(allStubs, ({ batch }) => batch);

    yield group.map((batch) => {
      const hashes: Hash[] = [];
      let hasStrays = false;
      const seat = ({ position }: LeafPosition, hash: Hash): void => {
        if (position >= batch.leaves || (hashes[position] ?? hash) !== hash) hasStrays = true;
        else hashes[position] = hash;
      };
      const own = leaves.get(batch.id) ?? [];
      const [decreed, undecreed] = [true, false].map((wanted) =>
        (stubs.get(batch.id) ?? []).filter((stub) => (soundnessOf(stub) !== 'unknown') === wanted),
      );
      for (const leaf of own) seat(leaf, hashRowLeaf(leaf));
      for (const stub of decreed ?? []) seat(stub, stub.hash);
      const gone = batch.leaves - hashes.filter(Boolean).length;
      const isWhole = gone === 0 && !hasStrays && computeRoot(hashes) === batch.root;

      const found: Discrepancy[] = [];
      const id = toUuid(batch.id);
      const say = (kind: Discrepancy['kind'], what: string): void =>
        void found.push({
          kind,
          id,
          sentence: `Batch ${id}, received at ${new Date(batch.at).toISOString()}: ${what}`,
        });
      // One that never ended may have died before its leaves were all in, and so before any of its rows.
      if (gone > 0 && batch.state === 'done') {
        const isCovered = undecreed?.some(({ position }) => position < batch.leaves && !hashes[position]);
        const how = isCovered ? ', under a removal that Annals never sealed' : '';
        say(isCovered ? 'removal' : 'batch', `${gone} of its ${batch.leaves} rows have lost their leaves${how}`);
      }
      if (hasStrays || (gone === 0 && !isWhole)) {
        const rows = own.length <= MAX_NAMED ? `: ${own.map((leaf) => toUuid(leaf.id)).join(', ')}` : '';
        say('batch', `its leaves have been changed, so none of its ${own.length} rows can be vouched for${rows}`);
      }
      return { batch, isWhole, found };
    });
  }
}
