// The outbox ingestor drains the table `audit_outbox` in a publisher's Postgres, whose entries are in the `native`
// format. It only moves messages: the delivery loop (packages/ingest/src/loop/deliver.ts) decodes them, passes them to
// storage (services/storage/src/index.ts), and then acks them.
//
// Start with `connection.ts`. It claims the oldest entries by locking them in a transaction, wraps each entry
// (`received-message.ts`), passes it to the loop, and acks by deleting it. The SQL is in packages/store/src/outbox.
// `diagnose.ts` serves `annals doctor`.
import type { Source } from '@annals/ingest';
import { OUTBOX_TABLE } from '@annals/record';
import type { Settings } from '@annals/runtime';
import { Outbox } from '@annals/store/outbox';
import { MAX_CLAIMS, OutboxSourceConnection } from './connection.ts';
import { describeRowSecurity, explainOutboxError } from './errors.ts';
import type { OutboxAckHandle } from './received-message.ts';

export * from './diagnose.ts';

/** Creates the source that the delivery loop reads. */
export function createOutboxSource(settings: Settings): Source<OutboxAckHandle> {
  return {
    channel: 'outbox',
    format: 'native',
    address: OUTBOX_TABLE,
    explainError: (error) => explainOutboxError(error, settings),
    // Each connection has its own pool. A failed claim ends the connection and so closes the pool, which means that
    // sessions that a failover has made read-only are not used again.
    async connect() {
      await using cleanUp = new AsyncDisposableStack();
      const outbox = cleanUp.use(new Outbox(settings, MAX_CLAIMS));
      await outbox.check();
      const warnings = (await outbox.hasRowSecurity()) ? [describeRowSecurity(settings).what] : [];
      cleanUp.move();
      return new OutboxSourceConnection(outbox, settings, warnings);
    },
  };
}
