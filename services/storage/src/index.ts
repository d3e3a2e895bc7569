// The storage service turns decoded records into durable rows in ClickHouse, and keeps dead letters in Postgres. The
// delivery loop calls it directly, or over HTTP through packages/storage-api. To follow a record to its rows, read:
//
//   1. `local-storage.ts`, the entry point. The loop calls `encode` for each message, and then `store` for a batch.
//   2. `admission.ts`, which enriches each record, decides its retention, and rejects it if its time is out of range.
//      Each record becomes a `RowSet` (`row-set.ts`), with one row for each entity.
//   3. `group-commit.ts`, which merges concurrent batches into one insert.
//   4. `slow-messages.ts`, which passes the rows on to the writer, and looks for the cause if the insert times out.
//   5. `writer.ts`, which gives each row a leaf and calls `writeBatch` in packages/ledger/src/batch.ts. That function
//      registers the batch, runs the inserts of the leaves and the rows, and marks the batch as done.
//   6. packages/store/src/clickhouse, where `insert-rows.ts` encodes the columns and `inserter.ts` builds the INSERT.
//
// `sealing.ts` and `encrypting.ts` run in the background.
export { keepDeadLettersEncrypted } from './encrypting.ts';
export * from './enrichment/enrich.ts';
export * from './local-storage.ts';
export * from './sealing.ts';
