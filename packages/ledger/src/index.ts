export { writeBatch } from './batch.ts';
export * from './dead-letters.ts';
export { diagnoseLedger } from './diagnose.ts';
export { ErasedRows } from './erased-rows.ts';
export { type FeedDependencies, findFeedStart, readFeed } from './feed.ts';
export type { FeedPosition } from './feed-window.ts';
export { newId } from './ids.ts';
export { type Keyring, type Ledger, openSignedTree, type VerifiedState, WRONG_KEY } from './ledger.ts';
export * from './parts.ts';
export { overlaps } from './period.ts';
export * from './prove.ts';
export * from './rekey.ts';
export {
  type DeadLetterDecoder,
  type DeadLetterSearchDependencies,
  findDeadLettersWithPerson,
} from './removal/erase-dead-letters.ts';
export { type ExportSearchDependencies, findExportsWithPerson } from './removal/erase-exports.ts';
export { findReinsertedRows } from './removal/erasure.ts';
export * from './removal/erasure-job.ts';
export { runRetention } from './removal/retention-job.ts';
export { Sweeper, type SweeperDependencies } from './removal/sweeper.ts';
export type { RetentionPolicies } from './retention-policies.ts';
export { markRestored, RESTORED_ROOT } from './rollback.ts';
export { Sealer, type SealerDependencies } from './sealer.ts';
export type { HoldState, LedgerState } from './state.ts';
export * from './verify/discrepancy.ts';
export * from './verify/verification.ts';
