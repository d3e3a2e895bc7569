// The storage service turns decoded records into durable rows in ClickHouse, and keeps dead letters in Postgres. The
// delivery loop calls it directly, or over HTTP through packages/storage-api. To follow a record to its rows, read:
//
//   1. `local-storage.ts`, the entry point. The loop calls `encode` for each message, and then `store` for a batch.
//   2. `admission.ts`, which enriches each record, decides its retention, and rejects it if its time is out of range.
//      Each record becomes a `RowSet` (`row-set.ts`), with one row for each entity.
//   3. `group-commit.ts`, which merges concurrent batches into one insert.
//   4. `writer.ts`, which gives each row a leaf, registers the batch in the ledger, and inserts the leaves and the
//      rows. The INSERT itself is in packages/store/src/clickhouse/insert-rows.ts.
//
// Between steps 3 and 4, `slow-messages.ts` watches for a message that makes inserts time out. `sealing.ts` and
// `encrypting.ts` run in the background.
export { keepDeadLettersEncrypted } from './encrypting.ts';
export * from './enrichment/enrich.ts';
export * from './local-storage.ts';
export * from './sealing.ts';
