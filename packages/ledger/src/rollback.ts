// Detects a rollback, by checking that the log still extends every tree that was recorded outside Postgres.
import { type ClickHouse, insertTreeHeads, type Postgres, readPath, readTreeHeads } from '@annals/store';
import { type Checkpoint, consistencySpans, type Hash, type Span, type Tree, verifyConsistency } from '@annals/tlog';
import { openSignedTree } from './ledger.ts';
import type { LedgerParts } from './parts.ts';
import type { LedgerState } from './state.ts';

export const ROLLED_BACK =
  'The stores have been rolled back: the log no longer extends a tree that it had. Run `annals verify`, and then `annals ledger restart` to go on';

/** The root of the impossible tree head that `markRestored` writes. */
export const RESTORED_ROOT: string = '0'.repeat(64);

/** Returns the root of each span of the stored tree, or `null` if an entry is missing. The hashes aren't trusted. */
export type PathReader = (spans: readonly Span[]) => Promise<Hash[] | null>;

export const createPathReader =
  (postgres: Postgres): PathReader =>
  (spans) =>
    readPath(postgres, spans);

/**
 * Makes a restored log count as rolled back even if no later checkpoint has survived, by writing a tree head that no log
 * can extend. The log would otherwise sign a second history under its origin, and expire rows whose holds it has lost.
 */
export function markRestored(clickhouse: ClickHouse, origin: string): Promise<void> {
  return insertTreeHeads(clickhouse, [{ origin, sealer: 'restore', size: 2 ** 48, root: RESTORED_ROOT }]);
}

/** Whether the larger of two trees extends the smaller. The stored hashes only supply the consistency proof. */
export async function areConsistent(paths: PathReader, one: Tree, other: Tree): Promise<boolean> {
  if (one.size === other.size) return one.root === other.root;
  const [earlier, later] = one.size < other.size ? [one, other] : [other, one];
  const path = await paths(consistencySpans(earlier.size, later.size));
  return path !== null && verifyConsistency(earlier, later, path);
}

/** Whether the log still has a tree that was seen. That tree is larger than `current` if another sealer is ahead. */
export async function isStillInLog(paths: PathReader, seen: Tree, current: Tree | null): Promise<boolean> {
  if (current && current.size >= seen.size) return areConsistent(paths, seen, current);
  const [storedRoot] = (await paths([[0, seen.size]])) ?? [];
  return storedRoot === seen.root && (!current || areConsistent(paths, seen, current));
}

/** Returns the seen checkpoints that the log no longer has, except those of an origin that a restart has replaced. */
export async function findLostCheckpoints(
  paths: PathReader,
  state: LedgerState,
  current: Tree | null,
  seen: readonly Checkpoint[],
): Promise<Checkpoint[]> {
  const distinct = new Map(seen.map((checkpoint) => [checkpoint.origin + checkpoint.root, checkpoint]));
  const lost: Checkpoint[] = [];
  for (const checkpoint of distinct.values()) {
    const isAccountedFor =
      checkpoint.origin === state.origin
        ? await isStillInLog(paths, checkpoint, current)
        : state.supersedes(checkpoint.origin);
    if (!isAccountedFor) lost.push(checkpoint);
  }
  return lost;
}

export type RollbackDependencies = Pick<LedgerParts, 'ledger' | 'witness' | 'clickhouse' | 'postgres'>;

/** Whether the log has lost a tree that the data folder or ClickHouse has recorded. */
export async function isRolledBack({ ledger, witness, clickhouse, postgres }: RollbackDependencies): Promise<boolean> {
  const verified = await ledger.current();
  const { state } = verified;
  const tree = openSignedTree(verified);
  const seen = [
    ...(await witness.read(state.origin)),
    ...(await readTreeHeads(clickhouse, state.origin, tree?.size ?? 0)),
  ];
  return (await findLostCheckpoints(createPathReader(postgres), state, tree, seen)).length > 0;
}
