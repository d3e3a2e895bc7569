import type { Source } from '@annals/ingest';
import { OUTBOX_TABLE } from '@annals/record';
import type { Settings } from '@annals/runtime';
import { Outbox } from '@annals/store/outbox';
import { type AckHandle, MAX_CLAIMS, OutboxReader } from './connection.ts';
import { explain, filtered } from './faults.ts';

export * from './examine.ts';

export function outboxSource(settings: Settings): Source<AckHandle> {
  return {
    channel: 'outbox',
    format: 'native',
    address: OUTBOX_TABLE,
    explainError: (error) => explain(error, settings),
    // Each connection has a pool of its own. A claim that fails ends both, so no read-only session outlasts a failover.
    async connect() {
      await using cleanUp = new AsyncDisposableStack();
      const outbox = cleanUp.use(new Outbox(settings, MAX_CLAIMS));
      await outbox.check();
      const warnings = (await outbox.isFiltered()) ? [filtered(settings).what] : [];
      cleanUp.move();
      return new OutboxReader(outbox, settings, warnings);
    },
  };
}
