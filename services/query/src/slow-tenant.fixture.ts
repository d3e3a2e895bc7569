import { type TestStores, times } from '@annals/testkit';

/**
 * SQL that sleeps for about two minutes per row. ClickHouse refuses a single sleep of over 3 seconds per block, so a test
 * may store two rows at most.
 */
const SLEEPS = times(80, (at) => `sleepEachRow(1.${410 + at})`).join(' + ');

/** Makes every list and export of this tenant's rows hang in ClickHouse. Disposing of the result kills those queries. */
export async function slowDownTenant(stores: TestStores, tenantId: string): Promise<AsyncDisposable> {
  const database = new URL(stores.env.ANNALS_CLICKHOUSE_URL).pathname.slice(1);
  await stores.clickhouse('ALTER TABLE audit_events DROP COLUMN free_text_bytes');
  await stores.clickhouse(
    `ALTER TABLE audit_events ADD COLUMN free_text_bytes UInt32 ALIAS if(tenant_id = '${tenantId}', ${SLEEPS}, 0)`,
  );
  return {
    async [Symbol.asyncDispose]() {
      await stores.clickhouse(`KILL QUERY WHERE query LIKE '%${database}%' ASYNC`);
    },
  };
}
