import assert from 'node:assert/strict';
import type { JetStreamManager } from '@nats-io/jetstream';
import { natsBus } from './buses/nats.ts';
import { eventually } from './eventually.ts';
import { times } from './messages.ts';
import { getServerAddress } from './servers/addresses.ts';

type Fields = Record<string, unknown>;

export interface AlertStream extends AsyncDisposable {
  /** The settings that make Annals publish to this stream. */
  env: { ANNALS_NATS_URL: string; ANNALS_EVENT_PREFIX: string };
  events(): Promise<Fields[]>;
  /** Returns the `data` of each event. */
  all(): Promise<Fields[]>;
  /** Waits until there are exactly `count` alerts with this disposition, and returns their `data`. */
  until(count: number, disposition: string): Promise<Fields[]>;
}

/** Reads every message of a stream except the ledger's checkpoints. */
export async function eventsIn(manager: JetStreamManager, stream: string): Promise<Fields[]> {
  const { state } = await manager.streams.info(stream);
  const stored = await Promise.all(times(state.last_seq, (at) => manager.streams.getMessage(stream, { seq: at + 1 })));
  return stored.flatMap((message) =>
    message && message.subject !== 'annals.checkpoint' ? [message.json<Fields>()] : [],
  );
}

/** Creates a NATS stream for the events that Annals publishes, so that a test can read them as an operator would. */
export async function alertStream(url: string = getServerAddress('nats')): Promise<AlertStream> {
  const bus = await natsBus(url);
  const events = (): Promise<Fields[]> => eventsIn(bus.manager, bus.stream);
  const all = async (): Promise<Fields[]> => (await events()).map(({ data }) => data as Fields);
  return {
    env: { ANNALS_NATS_URL: url, ANNALS_EVENT_PREFIX: bus.stream },
    events,
    all,
    until: (count, disposition) =>
      eventually(async () => {
        const alerts = (await all()).filter((alert) => alert.disposition === disposition);
        assert.equal(alerts.length, count, JSON.stringify(alerts.slice(0, 5)));
        return alerts;
      }),
    [Symbol.asyncDispose]: async () => bus[Symbol.asyncDispose](),
  };
}
