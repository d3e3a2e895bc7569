import { expect, test } from 'vitest';
import { PendingReads } from './pending-reads.ts';

/** A refusal isn't delayed for a caller that has left. */
const LEFT = AbortSignal.abort();
const fill = (pending, party, count) =>
  Promise.all(Array.from({ length: count }, () => pending.admit(party, 'count', LEFT)));

test("a party's full queue refuses only its own reads of that kind, until one ends", async () => {
  const pending = new PendingReads();
  const [first] = await fill(pending, 'north', 200);
  await expect(fill(pending, 'north', 1)).rejects.toThrow('Too many reads');
  await pending.admit('north', 'page', LEFT);
  await fill(pending, 'south', 1);
  first[Symbol.dispose]();
  await fill(pending, 'north', 1);
});

test('a crowded process still takes a few reads of each party', async () => {
  const pending = new PendingReads();
  for (let party = 0; party < 10; party++) await fill(pending, `${party}`, 200);
  await fill(pending, 'south', 10);
  await expect(fill(pending, 'south', 1)).rejects.toThrow('Too many reads');
});
