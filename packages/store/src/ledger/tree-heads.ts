// Before a process signs a tree, it writes the tree's head to ClickHouse, and then reads the heads that other processes
// have written. If Postgres gave two processes different trees, as it can in a failover, at least one of them sees the
// other's head and doesn't sign.
import type { Checkpoint } from '@annals/tlog';
import type { ClickHouse } from '../clickhouse/connection.ts';
import { createInserter } from '../clickhouse/inserter.ts';

export const insertTreeHeads = createInserter<Checkpoint & { sealer: string }>('tree_heads', [
  { name: 'origin', type: 'String', write: (out, { origin }) => out.string(origin) },
  { name: 'sealer', type: 'String', write: (out, { sealer }) => out.string(sealer) },
  { name: 'size', type: 'UInt64', write: (out, { size }) => out.int64(size) },
  { name: 'root', type: 'String', write: (out, { root }) => out.string(root) },
]);

/**
 * Returns the heads of this origin that have at least this size, and the largest head of each other origin. The process
 * that signed this size has already checked the smaller heads.
 */
export function readTreeHeads(clickhouse: ClickHouse, origin: string, size: number): Promise<Checkpoint[]> {
  return clickhouse.select<Checkpoint>(
    `SELECT DISTINCT origin, size, root FROM ${clickhouse.database}.tree_heads
     WHERE origin != {origin:String} OR size >= {size:UInt64} ORDER BY size DESC
     LIMIT 1 BY origin, if(origin = {origin:String}, root, '')`,
    { origin, size },
  );
}
