import { remember } from '@annals/record';
import { type Hash, hashOfReceipt, type Receipt } from '@annals/tlog';

const NO_DEVICE = {};

/** For each address, the last receipt of each device. Enrichment gives the rows of one user agent the same object. */
const lastReceipts = remember(() => new WeakMap<object, { receipt: Receipt; hash: Hash }>());

/** As `hashOfReceipt`, but it recognises a receipt that it has just seen without writing it out as text. */
export function cachedReceiptHash(receipt: Receipt): Hash {
  const { format, channel, address, geo, device } = receipt;
  const byDevice = lastReceipts(address ?? '');
  const last = byDevice.get(device ?? NO_DEVICE);
  if (last?.receipt.format === format && last.receipt.channel === channel && last.receipt.geo === geo) return last.hash;
  const hash = hashOfReceipt(receipt);
  byDevice.set(device ?? NO_DEVICE, { receipt, hash });
  return hash;
}
