import { expect, test } from 'vitest';
import { buildChain, KEY } from '../ledger.fixture.ts';
import { LedgerState } from '../state.ts';
import { mayCommit } from './sweeper.ts';

/** Tries to commit a sweep, after these changes were made while it chose its rows. */
function tryToCommit(changes, { openSweep = 'sweep', isErasureCommitted = false } = {}) {
  const chain = buildChain({ kind: 'hold', id: 'earlier' }, ...changes);
  const chosenUnder = isErasureCommitted ? null : { state: LedgerState.authenticate([KEY], chain.slice(0, 2)) };
  return mayCommit('sweep', chosenUnder, { state: LedgerState.authenticate([KEY], chain), head: { sweep: openSweep } });
}

test('a sweep commits if nothing has changed, or if a hold was only released', () => {
  expect([tryToCommit([]), tryToCommit([{ kind: 'release', hold: 'earlier' }])]).toEqual([true, true]);
});

test('a hold or a change of retention stops a sweep that has not committed', () => {
  expect([tryToCommit([{ kind: 'hold' }]), tryToCommit([{ kind: 'retention', policies: [] }])]).toEqual([false, false]);
});

test('a hold does not stop the removal of rows that an erasure has already barred', () => {
  expect(tryToCommit([{ kind: 'hold' }], { isErasureCommitted: true })).toBe(true);
});

test('a sweep that another process has closed or committed is not committed again', () => {
  expect(() => tryToCommit([], { openSweep: null })).toThrow('Another process');
  expect(() => tryToCommit([{ kind: 'removal', id: 'sweep' }])).toThrow('Another process');
});
