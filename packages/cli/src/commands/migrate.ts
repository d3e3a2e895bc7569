import { createContext, readSettings } from '@annals/runtime';
import { openStores } from '../open-stores.ts';

export async function migrate(): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const { clickhouse, postgres } = await openStores(createContext(readSettings(process.env)), 'borrowStores', cleanUp);
  for (const [name, store] of [['ClickHouse', clickhouse] as const, ['Postgres', postgres] as const]) {
    const applied = await store.migrate();
    console.log(
      `${name}: ${applied.length > 0 ? `applied ${applied.map((migration) => `"${migration}"`).join(', ')}` : 'up to date'}`,
    );
  }
}
