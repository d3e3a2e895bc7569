import { Rejected } from '@annals/record';
import type { BackgroundWriter } from '../background-writer.ts';
import { type Database, insertEntries, toStatementRunner } from '../outbox/database.ts';
import type { AuditEntry } from '../outbox/entry.ts';
import type { AuditOutboxRepository } from '../outbox/repository.ts';
import type { AuditContext } from '../scope.ts';

/**
 * A captured event or request, in two parts. The essentials are always recorded. The details come from outside the kit,
 * so they may exceed one of Annals' limits, and are then left out.
 */
export interface CapturedEntry {
  essentials: AuditEntry;
  details(): Partial<AuditEntry>;
  context: AuditContext;
}

/** Writes captured entries to the outbox, or reports why it couldn't. It never throws into the application's code. */
export class Recorder {
  /** The outbox table's name, quoted for SQL. */
  readonly table: string;
  readonly #database: Database;
  readonly #repository: AuditOutboxRepository;
  readonly #writer: BackgroundWriter;

  constructor(database: Database, table: string, repository: AuditOutboxRepository, writer: BackgroundWriter) {
    this.table = table;
    this.#database = toStatementRunner(database);
    this.#repository = repository;
    this.#writer = writer;
  }

  /** Returns the entry's text. If no valid entry can be made, it reports that and returns `null`. */
  serialise(captured: CapturedEntry): string | null {
    try {
      return this.#serialiseWithFallback(captured);
    } catch (error) {
      this.#writer.report(captured.essentials.eventType, error);
      return null;
    }
  }

  /** Resolves to whether the entry reached the outbox in time. */
  async write(captured: CapturedEntry): Promise<boolean> {
    const text = this.serialise(captured);
    if (text === null) return false;
    return this.#writer.write(captured.essentials.eventType, text, () =>
      insertEntries(this.#database, this.table, [text]),
    );
  }

  /**
   * Leaves the details out if they can't be serialised. Otherwise a client could keep its request out of the log by
   * sending a body that Annals refuses.
   */
  #serialiseWithFallback({ essentials, details, context }: CapturedEntry): string {
    try {
      return this.#repository.serialise({ ...essentials, ...details() }, context);
    } catch (error) {
      // Any error but `Rejected` comes from one of the application's getters or `toJSON` methods. Its message may quote
      // a secret, so it goes to `onError` and not into the log.
      if (!(error instanceof Rejected)) this.#writer.report(`the payload of ${essentials.eventType}`, error);
      const payload = { _omitted: error instanceof Rejected ? error.message : "It can't be read" };
      return this.#repository.serialise(
        { ...essentials, payload },
        { ...context, path: context.path?.split(/[?#]/)[0] },
      );
    }
  }
}
