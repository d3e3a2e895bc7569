import { readTreeHeads } from '@annals/store';
import { type Ledger, openSignedTree } from './ledger.ts';
import { findLostCheckpoints, Witness } from './witness.ts';

/** Whether the log has lost a tree that the data folder or ClickHouse has seen. */
export async function isRolledBack(ledger: Ledger): Promise<boolean> {
  const { settings, stores } = ledger;
  const footing = await ledger.current();
  const { state } = footing;
  const tree = openSignedTree(footing);
  const seen = [
    ...(await new Witness(settings).seen(state.origin)),
    ...(await readTreeHeads(stores.clickhouse, state.origin, tree?.size ?? 0)),
  ];
  return (await findLostCheckpoints(stores.postgres, state, tree, seen)).length > 0;
}
