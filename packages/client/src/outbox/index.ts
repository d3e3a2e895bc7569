export { CREATE_OUTBOX_SQL, Rejected } from '@annals/record';
export type { Database } from './database.ts';
export type { AuditEntry, Changes } from './entry.ts';
export { AuditOutboxRepository, append, type OutboxOptions } from './repository.ts';
export { withinTransaction } from './transaction.ts';
