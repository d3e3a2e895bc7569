import { Rejected } from '@annals/record';
import { type Database, insertEntries, runnerOf } from '../outbox/database.ts';
import type { AuditEntry } from '../outbox/entry.ts';
import type { AuditOutboxRepository } from '../outbox/repository.ts';
import type { AuditContext } from '../scope.ts';
import type { Watch } from '../watch.ts';

/** What is captured, in two parts. The details come from outside, so they may be past one of Annals' limits. */
export interface Captured {
  essentials: AuditEntry;
  details(): Partial<AuditEntry>;
  context: AuditContext;
}

/** Writes what was captured, or reports why not. It never throws into the host's code. */
export class Recorder {
  /** The outbox's name as SQL. */
  readonly table: string;
  readonly #database: Database;
  readonly #repository: AuditOutboxRepository;
  readonly #watch: Watch;

  constructor(database: Database, table: string, repository: AuditOutboxRepository, watch: Watch) {
    this.table = table;
    this.#database = runnerOf(database);
    this.#repository = repository;
    this.#watch = watch;
  }

  /** `null` if it can't be made an entry. */
  serialise(captured: Captured): string | null {
    try {
      return this.#withOrWithoutDetails(captured);
    } catch (error) {
      this.#watch.report(captured.essentials.eventType, error);
      return null;
    }
  }

  /** Resolves to whether it is in the outbox. */
  async write(captured: Captured): Promise<boolean> {
    const text = this.serialise(captured);
    if (text === null) return false;
    return this.#watch.write(captured.essentials.eventType, text, () =>
      insertEntries(this.#database, this.table, [text]),
    );
  }

  /** No one may escape the log by sending what it refuses. */
  #withOrWithoutDetails({ essentials, details, context }: Captured): string {
    try {
      return this.#repository.serialise({ ...essentials, ...details() }, context);
    } catch (error) {
      // A getter or `toJSON` of the host's threw. Its sentence may quote anything, so only the host is told it.
      if (!(error instanceof Rejected)) this.#watch.report(`the payload of ${essentials.eventType}`, error);
      const payload = { _omitted: error instanceof Rejected ? error.message : "It can't be read" };
      return this.#repository.serialise(
        { ...essentials, payload },
        { ...context, path: context.path?.split(/[?#]/)[0] },
      );
    }
  }
}
