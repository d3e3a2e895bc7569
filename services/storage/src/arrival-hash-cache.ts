import { memoize } from '@annals/record';
import { type Arrival, type Hash, hashArrival } from '@annals/tlog';

const NO_DEVICE = {};

/**
 * Remembers the last arrival for each address and device. The device object can be the key because enrichment returns
 * the same object for the same user agent.
 */
const getLastArrivals = memoize(() => new WeakMap<object, { arrival: Arrival; hash: Hash }>());

/**
 * Gives the same result as `hashArrival`, but doesn't serialise and hash an arrival again if it has just seen an equal
 * one.
 */
export function hashArrivalCached(arrival: Arrival): Hash {
  const { format, channel, address, geo, device } = arrival;
  const byDevice = getLastArrivals(address ?? '');
  const last = byDevice.get(device ?? NO_DEVICE);
  if (last?.arrival.format === format && last.arrival.channel === channel && last.arrival.geo === geo) return last.hash;
  const hash = hashArrival(arrival);
  byDevice.set(device ?? NO_DEVICE, { arrival, hash });
  return hash;
}
