import type { Source } from '@annals/ingest';
import { describeError, type Settings } from '@annals/runtime';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { NatsReader } from './connection.ts';

export function natsSource(settings: Settings): Source<string> {
  return {
    channel: 'nats',
    format: 'cloudevents',
    address: settings.ANNALS_NATS_SUBJECTS.join(),
    explain: (error) => `NATS can't be read (${describeError(error)})`,
    async connect() {
      // The delivery loop reconnects, without limit.
      const nats = await connect({
        servers: settings.ANNALS_NATS_URL ?? [],
        name: 'annals',
        reconnect: false,
        timeout: 5000,
        pingInterval: 5000,
      });
      try {
        const reader = new NatsReader(nats, await jetstreamManager(nats), settings);
        await reader.attach();
        return reader;
      } catch (error) {
        await nats.close();
        throw error;
      }
    },
  };
}
