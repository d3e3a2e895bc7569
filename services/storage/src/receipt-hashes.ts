import { remember } from '@annals/record';
import { type Arrival, type Hash, hashArrival } from '@annals/tlog';

const NO_DEVICE = {};

/** For each address, the last receipt of each device. Enrichment gives the rows of one user agent the same object. */
const lastReceipts = remember(() => new WeakMap<object, { receipt: Arrival; hash: Hash }>());

/** As `hashOfReceipt`, but it recognises a receipt that it has just seen without writing it out as text. */
export function cachedReceiptHash(receipt: Arrival): Hash {
  const { format, channel, address, geo, device } = receipt;
  const byDevice = lastReceipts(address ?? '');
  const last = byDevice.get(device ?? NO_DEVICE);
  if (last?.receipt.format === format && last.receipt.channel === channel && last.receipt.geo === geo) return last.hash;
  const hash = hashArrival(receipt);
  byDevice.set(device ?? NO_DEVICE, { receipt, hash });
  return hash;
}
