import type { DeadLetter } from '@annals/record';
import type { Held } from './hand.ts';
import type { Route } from './loop.ts';

/** Runs a call to storage, as often as it takes. */
export type Persist = <T>(call: () => Promise<T>) => Promise<T>;

export interface Settled<AckHandle> {
  stored: Held<AckHandle>[];
  quarantined: DeadLetter[];
}

/** Stores what can be stored, and quarantines the rest. Once it resolves, and no sooner, the whole batch may be acked. */
export async function settle<AckHandle>(
  batch: readonly Held<AckHandle>[],
  { source: { channel, format }, storage, decoder }: Route<AckHandle>,
  persist: Persist,
): Promise<Settled<AckHandle>> {
  const readable = batch.filter((held) => held.parcel !== null);
  if (readable.length > 0) {
    const parcels = readable.map(({ parcel }) => parcel);
    const rejections = await persist(() => storage.store(parcels));
    for (const [index, held] of readable.entries()) held.rejection ??= rejections[index] ?? null;
  }

  const quarantined = batch.flatMap(({ arrival, message, rejection }) => {
    if (!rejection || !message) return [];
    const { address, position, attempts } = arrival;
    return [{ channel, address, position, format, rejection, attempts, original: message, rules: decoder.rulesJson }];
  });
  if (quarantined.length > 0) await persist(() => storage.quarantine(quarantined));
  return { stored: readable.filter((held) => !held.rejection), quarantined };
}
