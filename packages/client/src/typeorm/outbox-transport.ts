import { ENTITY_VERBS } from '@annals/formats';
import { insertEntries, quoteOutboxTable } from '../outbox/database.ts';
import { AuditOutboxRepository, type OutboxOptions } from '../outbox/repository.ts';
import type { ChangeTransport } from './transport.ts';

/** Writes each entry to the outbox in the transaction of its change. If the write fails, the change fails too. */
export function createOutboxTransport(options: OutboxOptions): ChangeTransport {
  const repository = new AuditOutboxRepository(options);
  return {
    buildMessage: ({ entityName, entityId, operation, oldValues, newValues }) => ({
      key: entityId,
      value: repository.serialise({
        eventType: `${entityName}.${ENTITY_VERBS[operation]}`,
        resource: entityName,
        resourceId: entityId,
        changes: { from: oldValues, to: newValues },
      }),
    }),
    send: (messages, runner) =>
      insertEntries(
        runner,
        quoteOutboxTable(options.outboxSchema),
        messages.map(({ value }) => value),
      ),
  };
}
