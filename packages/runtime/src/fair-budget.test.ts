import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairBudget } from './fair-budget.ts';

/** A request's party is the first letter of its name. */
function setUp(size) {
  const budget = new FairBudget(size);
  const leases = new Map();
  return {
    budget,
    leases,
    granted: () => nextTurn().then(() => [...leases.keys()].join(' ')),
    ask: (name, amount, signal = new AbortController().signal) =>
      budget.take(name[0], amount, signal).then((lease) => leases.set(name, lease)),
    giveBack: (name) => leases.get(name)[Symbol.dispose](),
  };
}

test('a party at its share waits, and holds up no other', async () => {
  const { ask, granted, giveBack } = setUp({ total: 10, perParty: 6 });
  for (const name of ['a1', 'a2', 'a3', 'b1']) ask(name, 3);
  expect(await granted()).toBe('a1 a2 b1');
  giveBack('a1');
  expect(await granted()).toBe('a1 a2 b1 a3');
});

test('the party that holds least goes first, and equals take turns', async () => {
  const { ask, granted, giveBack } = setUp({ total: 2, perParty: 2 });
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']) ask(name, 1);
  for (const name of ['a1', 'b1', 'c1']) await granted().then(() => giveBack(name));
  expect(await granted()).toBe('a1 a2 b1 c1 b2');
});

test('small requests do not pass a large one, which goes alone if it is over the total', async () => {
  const { budget, ask, granted, giveBack } = setUp({ total: 10, perParty: 10 });
  ask('a1', 1);
  ask('b1', 99);
  ask('c1', 1);
  expect([await granted(), budget.tryTake('d', 1)]).toEqual(['a1', null]);
  giveBack('a1');
  expect(await granted()).toBe('a1 b1');
});

test('a waiter that leaves makes way for those behind it', async () => {
  const { ask, granted } = setUp({ total: 10, perParty: 10 });
  const leaving = new AbortController();
  ask('a1', 5);
  const left = ask('b1', 10, leaving.signal).catch((reason) => reason);
  ask('c1', 5);
  leaving.abort('gone');
  expect([await left, await granted()]).toEqual(['gone', 'a1 c1']);
});

test('a lease is wanted only if giving it back would help', async () => {
  const { budget, ask, granted, leases } = setUp({ total: 10, perParty: 4 });
  for (const name of ['a1', 'b1', 'a2']) ask(name, 4);
  await granted();
  expect([leases.get('a1').isWanted(), leases.get('b1').isWanted()]).toEqual([true, false]);
  budget.overdraw('c', 3);
  expect(leases.get('b1').isWanted()).toBe(true);
});
