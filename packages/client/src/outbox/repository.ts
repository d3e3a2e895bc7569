import { createRules, type Rules } from '@annals/formats';
import { auditContext } from '../context.ts';
import type { AuditContext } from '../scope.ts';
import { type Database, insertEntries, tableIn } from './database.ts';
import { type AuditEntry, complete } from './entry.ts';
import { redactedText } from './redact.ts';

export interface OutboxOptions {
  /** The name of this service. */
  producer?: string | undefined;
  /** The schema that holds `audit_outbox`, as in `ANNALS_OUTBOX_SCHEMA`. Unless this is set, the search path decides. */
  outboxSchema?: string | undefined;
  /** More keys to redact, as in `ANNALS_REDACT_KEYS`. */
  redactKeys?: readonly string[] | undefined;
  /** Keys never to redact. Annals must exempt them too. */
  exemptKeys?: readonly string[] | undefined;
  /** A larger payload is written as a marker. Unless this is set, that is left to Annals, which first reads facts from it. */
  maxPayloadBytes?: number | undefined;
}

export function rulesOf({ redactKeys = [], exemptKeys = [], maxPayloadBytes }: OutboxOptions): Rules {
  const keys = { add: redactKeys, exempt: exemptKeys };
  return createRules({ keys, maxPayloadBytes: maxPayloadBytes ?? Number.POSITIVE_INFINITY });
}

/** Writes entries to `audit_outbox`, with one service's name and redaction rules. */
export class AuditOutboxRepository {
  readonly #producer: string | undefined;
  readonly #rules: Rules;
  readonly #table: string;

  constructor(options: OutboxOptions = {}) {
    this.#producer = options.producer;
    this.#rules = rulesOf(options);
    this.#table = tableIn(options.outboxSchema);
  }

  /** The entry is stored if `tx` commits, and only then. One that Annals couldn't read is `Rejected` before `tx` is touched. */
  async append(entry: AuditEntry | readonly AuditEntry[], tx: Database): Promise<void> {
    await insertEntries(
      tx,
      this.#table,
      [entry].flat().map((one) => this.serialise(one)),
    );
  }

  /** The text that `append` writes: completed from the context, checked and redacted. */
  serialise(entry: AuditEntry, context: AuditContext = auditContext()): string {
    return redactedText(complete(entry, context, this.#producer), this.#rules);
  }
}

const BUILT_IN = new AuditOutboxRepository();

/** `AuditOutboxRepository.append`, with the built-in redaction. */
export function append(entry: AuditEntry | readonly AuditEntry[], tx: Database): Promise<void> {
  return BUILT_IN.append(entry, tx);
}
