import type { QueryRunner } from 'typeorm';
import type { RowChange } from './row-change.ts';

/** A way from a connection to Annals, on which a change that is rolled back never arrives. */
export interface Route {
  /** It is called in the context of whoever made the change. */
  messageOf(change: RowChange): Message;
  send(messages: Message[], runner: QueryRunner): Promise<void> | void;
  flush?(): Promise<void>;
  /** Each of these is called for a savepoint too. */
  began?(runner: QueryRunner): void;
  ended?(runner: QueryRunner, isKept: boolean): void;
}

export interface Message {
  key: string;
  value: string;
}
