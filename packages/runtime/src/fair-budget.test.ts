import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairBudget } from './fair-budget.ts';

/** A request's party is the first letter of its name. */
function setUp(size) {
  const budget = new FairBudget(size);
  const leases = new Map();
  return {
    budget,
    leases,
    granted: () => yieldToEventLoop().then(() => [...leases.keys()].join(' ')),
    request: (name, amount, signal = new AbortController().signal) =>
      budget.take(name[0], amount, signal).then((lease) => leases.set(name, lease)),
    release: (name) => leases.get(name)[Symbol.dispose](),
  };
}

test('a party that has used up its share waits without blocking other parties', async () => {
  const { request, granted, release } = setUp({ total: 10, perParty: 6 });
  for (const name of ['a1', 'a2', 'a3', 'b1']) request(name, 3);
  expect(await granted()).toBe('a1 a2 b1');
  release('a1');
  expect(await granted()).toBe('a1 a2 b1 a3');
});

test('the party that holds least goes first, and parties that hold the same amount alternate', async () => {
  const { request, granted, release } = setUp({ total: 2, perParty: 2 });
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']) request(name, 1);
  for (const name of ['a1', 'b1', 'c1']) await granted().then(() => release(name));
  expect(await granted()).toBe('a1 a2 b1 c1 b2');
});

test('small requests do not overtake a large one, which is granted alone if it exceeds the total', async () => {
  const { budget, request, granted, release } = setUp({ total: 10, perParty: 10 });
  request('a1', 1);
  request('b1', 99);
  request('c1', 1);
  expect([await granted(), budget.tryTake('d', 1)]).toEqual(['a1', null]);
  release('a1');
  expect(await granted()).toBe('a1 b1');
});

test('a cancelled waiter unblocks the waiters behind it', async () => {
  const { request, granted } = setUp({ total: 10, perParty: 10 });
  const cancellation = new AbortController();
  request('a1', 5);
  const cancelled = request('b1', 10, cancellation.signal).catch((reason) => reason);
  request('c1', 5);
  cancellation.abort('gone');
  expect([await cancelled, await granted()]).toEqual(['gone', 'a1 c1']);
});

test('a lease is wanted only if releasing it would help a waiter or reduce an overdraft', async () => {
  const { budget, request, granted, leases } = setUp({ total: 10, perParty: 4 });
  for (const name of ['a1', 'b1', 'a2']) request(name, 4);
  await granted();
  expect([leases.get('a1').isWanted(), leases.get('b1').isWanted()]).toEqual([true, false]);
  budget.overdraw('c', 3);
  expect(leases.get('b1').isWanted()).toBe(true);
});
