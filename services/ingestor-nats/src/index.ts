import type { Source } from '@annals/ingest';
import { connectNats, explainNats, managerFor } from '@annals/nats';
import type { Settings } from '@annals/runtime';
import { NatsReader } from './connection.ts';
import { rereadNats } from './reread.ts';

export * from './examine.ts';

export function natsSource(settings: Settings): Source<string> {
  return {
    channel: 'nats',
    format: 'cloudevents',
    address: settings.ANNALS_NATS_SUBJECTS.join(),
    explainError: explainNats,
    reread: (from, sink) => rereadNats(settings, from, sink),
    async connect() {
      const nats = await connectNats(settings);
      try {
        const reader = new NatsReader(nats, await managerFor(nats, settings), settings);
        await reader.attach();
        return reader;
      } catch (error) {
        await nats.close();
        throw error;
      }
    },
  };
}
