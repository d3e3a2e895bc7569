import { ENTITY_VERBS } from '@annals/formats';
import { insertEntries, tableIn } from '../outbox/database.ts';
import { AuditOutboxRepository, type OutboxOptions } from '../outbox/repository.ts';
import type { Route } from './route.ts';

/** Writes in the transaction of the change. If that fails, so does the change. */
export function toOutbox(options: OutboxOptions): Route {
  const repository = new AuditOutboxRepository(options);
  return {
    messageOf: ({ entityName, entityId, operation, oldValues, newValues }) => ({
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
        tableIn(options.outboxSchema),
        messages.map(({ value }) => value),
      ),
  };
}
