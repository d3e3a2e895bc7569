import type { QueryRunner } from 'typeorm';
import type { RowChange } from './row-change.ts';

/** Carries row changes from a database connection to Annals. A change that is rolled back must never arrive. */
export interface ChangeTransport {
  /** This is called in the audit context of whoever made the change. */
  buildMessage(change: RowChange): ChangeMessage;
  send(messages: ChangeMessage[], runner: QueryRunner): Promise<void> | void;
  flush?(): Promise<void>;
  /** This hook and `onTransactionEnd` are also called for each savepoint. */
  onTransactionStart?(runner: QueryRunner): void;
  onTransactionEnd?(runner: QueryRunner, isCommitted: boolean): void;
}

export interface ChangeMessage {
  key: string;
  value: string;
}
