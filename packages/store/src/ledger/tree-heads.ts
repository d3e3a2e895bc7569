// Before a process signs a tree, it says so in ClickHouse and then reads what the others have said. So of two that
// Postgres gave different trees, as across a failover, at least one sees the other's and doesn't sign.
import type { Checkpoint } from '@annals/tlog';
import type { ClickHouse } from '../clickhouse/connection.ts';
import { inserter } from '../clickhouse/table.ts';

export const insertTreeHeads = inserter<Checkpoint & { sealer: string }>('tree_heads', [
  { name: 'origin', type: 'String', write: (out, { origin }) => out.string(origin) },
  { name: 'sealer', type: 'String', write: (out, { sealer }) => out.string(sealer) },
  { name: 'size', type: 'UInt64', write: (out, { size }) => out.int64(size) },
  { name: 'root', type: 'String', write: (out, { root }) => out.string(root) },
]);

/**
 * Those of this origin from a size on, and the largest of each other origin. The smaller ones were checked by whoever
 * signed that size.
 */
export function readTreeHeads(clickhouse: ClickHouse, origin: string, size: number): Promise<Checkpoint[]> {
  return clickhouse.select<Checkpoint>(
    `SELECT DISTINCT origin, size, root FROM ${clickhouse.database}.tree_heads
     WHERE origin != {origin:String} OR size >= {size:UInt64} ORDER BY size DESC
     LIMIT 1 BY origin, if(origin = {origin:String}, root, '')`,
    { origin, size },
  );
}
