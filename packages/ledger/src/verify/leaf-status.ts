// Decides what each leaf says about its row.
import type { LeafPosition, PositionedLeaf, Tombstone } from '@annals/store';
import type { Batch } from '@annals/tlog';

/**
 * - `required`: the row must be stored.
 * - `optional`: the row may or may not be stored, because its batch was never marked done or a removal is under way.
 * - `removed`: the row must not be stored.
 * - `unregistered`: the leaf says nothing, because it belongs to no batch that Annals registered.
 */
export type LeafStatus = 'required' | 'optional' | 'removed' | 'unregistered';

export type LeafWithStatus = PositionedLeaf & { status: LeafStatus };

const toKey = ({ batch, position }: LeafPosition): string => `${batch} ${position}`;

/**
 * Returns a function that decides a leaf's status. `batches` must be authentic, and `tombstones` must belong to valid
 * removals. `hasEnded` tells whether a removal has finished deleting its rows.
 */
export function createStatusDecider(
  batches: ReadonlyMap<string, Batch>,
  tombstones: readonly Tombstone[],
  hasEnded: (removal: string) => boolean,
): (leaf: PositionedLeaf) => LeafStatus {
  const byTombstone = new Map<string, LeafStatus>();
  for (const tombstone of tombstones) {
    // A row that came back can be removed a second time. While that removal runs, the row may still be there.
    if (byTombstone.get(toKey(tombstone)) !== 'optional')
      byTombstone.set(toKey(tombstone), hasEnded(tombstone.removal) ? 'removed' : 'optional');
  }
  return (leaf) => {
    const { position, occurredAt } = leaf;
    const batch = batches.get(leaf.batch);
    const fitsBatch = batch && position < batch.leaves && batch.from <= occurredAt && occurredAt < batch.to;
    if (!fitsBatch) return 'unregistered';
    const status = byTombstone.size > 0 ? byTombstone.get(toKey(leaf)) : undefined;
    return status ?? (batch.state === 'done' ? 'required' : 'optional');
  };
}
