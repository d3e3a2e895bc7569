import type { Source } from '@annals/ingest';
import { OUTBOX_TABLE } from '@annals/record';
import { type Settings, tlsFor } from '@annals/runtime';
import { Outbox } from '@annals/store/outbox';
import { MOST_CLAIMS, OutboxReader, type Receipt } from './connection.ts';
import { explain, FILTERED } from './faults.ts';

export * from './examine.ts';

export function outboxSource(settings: Settings): Source<Receipt> {
  return {
    channel: 'outbox',
    format: 'native',
    address: OUTBOX_TABLE,
    explain,
    async connect() {
      await using cleanUp = new AsyncDisposableStack();
      const outbox = cleanUp.use(new Outbox(settings.ANNALS_OUTBOX_URL ?? '', tlsFor('OUTBOX', settings), MOST_CLAIMS));
      await outbox.check();
      const warnings = (await outbox.isFiltered()) ? [FILTERED.what] : [];
      cleanUp.move();
      return new OutboxReader(outbox, settings, warnings);
    },
  };
}
