import { expect, test } from 'vitest';
import { PendingReads } from './pending-reads.ts';

/** An aborted signal skips the delay before a refusal, which keeps these tests fast. */
const ABORTED = AbortSignal.abort();
const admitCounts = (pending, party, count) =>
  Promise.all(Array.from({ length: count }, () => pending.admit(party, 'count', ABORTED)));

test('a party at its limit is refused until one of its reads ends, and other kinds and parties are still admitted', async () => {
  const pending = new PendingReads();
  const [first] = await admitCounts(pending, 'north', 200);
  await expect(admitCounts(pending, 'north', 1)).rejects.toThrow('Too many reads');
  await pending.admit('north', 'page', ABORTED);
  await admitCounts(pending, 'south', 1);
  first[Symbol.dispose]();
  await admitCounts(pending, 'north', 1);
});

test('an overloaded process still admits ten reads from each party', async () => {
  const pending = new PendingReads();
  for (let party = 0; party < 10; party++) await admitCounts(pending, `${party}`, 200);
  await admitCounts(pending, 'south', 10);
  await expect(admitCounts(pending, 'south', 1)).rejects.toThrow('Too many reads');
});
