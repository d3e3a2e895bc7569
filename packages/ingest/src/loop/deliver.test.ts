import { once } from 'node:events';
import { createContext, readSettings } from '@annals/runtime';
import { bytesOf, native } from '@annals/testkit';
import { expect, test } from 'vitest';
import { Decoder } from '../decoder.ts';
import { deliver } from './deliver.ts';

// No real bus or storage throws at these places, so stand-ins play the bug.
test.each(['encode', 'stored', 'ack', 'keepAlive'])(
  'a bug in %s is logged by its code, and the loop connects again',
  async (place) => {
    const lines = [];
    const record = (...line) => void lines.push(JSON.stringify(line));
    const log = { child: () => log, info: record, warn: record, error: record };
    const context = { ...createContext(readSettings({})), log };
    const stop = new AbortController();
    let connections = 0;
    const failsAtFirst = (name) => {
      if (name === place && connections === 1) throw Object.assign(new Error('a secret'), { code: 'E_BUG' });
    };

    const connection = {
      async receive({ accept, signal }) {
        accept({ message: { body: bytesOf(native()) }, address: 'a', position: '1', attempts: 1, ackHandle: 1 });
        if (!signal.aborted) await once(signal, 'abort');
      },
      ack() {
        failsAtFirst('ack');
        if (connections > 1) stop.abort();
        return Promise.resolve();
      },
      keepAlive: () => Promise.resolve(failsAtFirst('keepAlive')),
      keepAliveMs: 1000,
      nack: async () => {},
      measureLag: async () => 0,
      warnings: () => [],
      close: async () => {},
    };
    const source = {
      channel: 'outbox',
      format: 'native',
      address: 'a',
      async connect() {
        connections++;
        return connection;
      },
      explainError: () => 'The bus failed',
      onStored: () => failsAtFirst('stored'),
    };
    const storage = {
      encode: () => failsAtFirst('encode'),
      store: async (parcels) => parcels.map(() => null),
      report: async () => ({ epoch: 1 }),
      check: async () => {},
    };
    await deliver(source, { storage, decoder: await Decoder.open(context.settings) }, context, stop.signal);

    expect(connections).toBe(2);
    expect(lines.filter((line) => line.includes('Connecting again'))).toEqual([expect.stringContaining('E_BUG')]);
    expect(lines.join()).not.toContain('a secret');
  },
);
