import { backoff, Outage, pause } from '@annals/runtime';
import { InFlightBuffer } from './hand.ts';
import type { Route } from './loop.ts';
import { type Persist, settle } from './settle.ts';

/** They span about half a minute. After that the operator is told, since a rewind is safe to run again. */
const MAX_ATTEMPTS = 16;

export interface Rewound {
  /** Messages whose rows are there now, whether or not they were before. */
  stored: number;
  quarantined: number;
  warnings: string[];
}

const persist: Persist = async (call) => {
  for (let failures = 1; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Outage) || failures === MAX_ATTEMPTS) throw error;
      await pause(backoff(failures));
    }
  }
};

/** Stores again what a source took from a time on. To storage each message is a redelivery, which makes no new row. */
export async function rewind(
  route: Route<unknown>,
  from: number,
  progress: (soFar: Rewound) => void,
): Promise<Rewound> {
  const { source, decoder } = route;
  const hand = new InFlightBuffer(route);
  const rewound: Rewound = { stored: 0, quarantined: 0, warnings: [] };
  const failed = new AbortController();

  async function storeBatch(): Promise<void> {
    for (let held = hand.nextToDecode(); held; held = hand.nextToDecode())
      hand.queue(held, held.message ? decoder.read(source.format, held.message) : { records: [], rejection: null });
    const batch = hand.nextBatch();
    const { stored, quarantined } = await settle(batch, route, persist);
    hand.release(batch);
    rewound.stored += stored.length;
    rewound.quarantined += quarantined.length;
    progress(rewound);
  }

  async function room(): Promise<boolean> {
    while (hand.isFull && !failed.signal.aborted) await storeBatch().catch((error: unknown) => failed.abort(error));
    return !failed.signal.aborted;
  }

  const warnings = await source
    .reread?.(from, { signal: failed.signal, waitForCapacity: room, accept: (arrival) => hand.take(arrival) })
    .catch((error: unknown) => failed.abort(error instanceof Outage ? error : new Outage(source.explainError(error))));
  failed.signal.throwIfAborted();
  while (hand.oldest) await storeBatch();
  return { ...rewound, warnings: warnings ?? [] };
}
