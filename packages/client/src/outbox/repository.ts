import { createRules, type DecodingRules } from '@annals/formats';
import { auditContext } from '../context.ts';
import type { AuditContext } from '../scope.ts';
import { type Database, insertEntries, quoteOutboxTable } from './database.ts';
import { type AuditEntry, completeEntry } from './entry.ts';
import { serialiseRedacted } from './redact.ts';

/** The options for writing to the outbox. `AuditOutboxRepository`, capture and `AuditSubscriber` all take them. */
export interface OutboxOptions {
  /** The name of this service, which becomes the `producer` of each row. */
  producer?: string | undefined;
  /**
   * The schema that holds `audit_outbox`, as in `ANNALS_OUTBOX_SCHEMA`. By default, the connection's search path finds
   * the table.
   */
  outboxSchema?: string | undefined;
  /** Keys to redact in addition to the built-in ones, as in `ANNALS_REDACT_KEYS`. */
  redactKeys?: readonly string[] | undefined;
  /** Keys that the kit must not redact. Annals applies its own rules afterwards, so exempt the keys there too. */
  exemptKeys?: readonly string[] | undefined;
  /**
   * A payload that is larger than this is replaced by a marker. By default, the kit leaves that to Annals, which first
   * reads the subject and the changes from the payload.
   */
  maxPayloadBytes?: number | undefined;
}

export function createOutboxRules({ redactKeys = [], exemptKeys = [], maxPayloadBytes }: OutboxOptions): DecodingRules {
  const keys = { add: redactKeys, exempt: exemptKeys };
  return createRules({ keys, maxPayloadBytes: maxPayloadBytes ?? Number.POSITIVE_INFINITY });
}

/**
 * Writes entries to the `audit_outbox` table, with your service's name and redaction rules. If you need no options, the
 * plain `append` function does the same.
 */
export class AuditOutboxRepository {
  readonly #producer: string | undefined;
  readonly #rules: DecodingRules;
  readonly #table: string;

  constructor(options: OutboxOptions = {}) {
    this.#producer = options.producer;
    this.#rules = createOutboxRules(options);
    this.#table = quoteOutboxTable(options.outboxSchema);
  }

  /**
   * Writes an entry, or a list of entries, in the transaction `tx`. The entries reach the log if `tx` commits, and only
   * then. Each one is filled in from the audit context and redacted before it is written.
   *
   * @throws `Rejected` if Annals couldn't read an entry. `tx` hasn't been used then, so it can go on.
   */
  async append(entry: AuditEntry | readonly AuditEntry[], tx: Database): Promise<void> {
    await insertEntries(
      tx,
      this.#table,
      [entry].flat().map((item) => this.serialise(item)),
    );
  }

  /**
   * Returns the JSON text that `append` would write for the entry: filled in from the context, checked and redacted.
   */
  serialise(entry: AuditEntry, context: AuditContext = auditContext()): string {
    return serialiseRedacted(completeEntry(entry, context, this.#producer), this.#rules);
  }
}

const DEFAULT_REPOSITORY = new AuditOutboxRepository();

/**
 * Writes an entry, or a list of entries, to the `audit_outbox` table in the transaction `tx`. The entries reach the log
 * if `tx` commits, and only then. Each one is filled in from the audit context and redacted by the built-in rules. To
 * set a producer, a schema or other rules, use `AuditOutboxRepository`.
 *
 * @throws `Rejected` if Annals couldn't read an entry. `tx` hasn't been used then, so it can go on.
 * @example
 * await sql.begin(async (tx) => {
 *   await tx`UPDATE orders SET status = 'refunded' WHERE id = ${id}`;
 *   await append({ eventType: 'order.refunded', payload: { orderId: id } }, tx);
 * });
 */
export function append(entry: AuditEntry | readonly AuditEntry[], tx: Database): Promise<void> {
  return DEFAULT_REPOSITORY.append(entry, tx);
}
