import { expect, test } from 'vitest';
import { LEAVES_PER_WINDOW, moveToCurrentOrigin, planWindow } from './feed-window.ts';
import { buildState, originChange } from './ledger.fixture.ts';

const batch = (number, leaves) => ({ number, text: JSON.stringify({ kind: 'batch', leaves }) });
const hold = (number) => ({ number, text: '{"kind":"hold"}' });

function plan(entries, position = 0) {
  const window = planWindow({ origin: 'annals/1', entry: 0, position }, entries);
  return { parts: window.parts.map(({ entry, from, to }) => [entry, from, to]), next: [window.entry, window.position] };
}

test('a window takes whole batches while they fit, and skips control entries', () => {
  expect(plan([batch(0, 3), hold(1), batch(2, 5), batch(3, LEAVES_PER_WINDOW)])).toEqual({
    parts: [
      [0, 0, 3],
      [2, 0, 5],
    ],
    next: [3, 0],
  });
});

test('a large batch is read in parts, and its last part shares its window with no other batch', () => {
  const entries = [batch(0, LEAVES_PER_WINDOW + 1), batch(1, 1)];
  expect(plan(entries)).toEqual({ parts: [[0, 0, LEAVES_PER_WINDOW]], next: [0, LEAVES_PER_WINDOW] });
  expect(plan(entries, LEAVES_PER_WINDOW)).toEqual({
    parts: [[0, LEAVES_PER_WINDOW, LEAVES_PER_WINDOW + 1]],
    next: [1, 0],
  });
});

test('a window ends before an entry that is missing or unreadable', () => {
  expect(plan([batch(0, 1), batch(2, 1)]).next).toEqual([1, 0]);
  expect(plan([batch(0, 1), { number: 1, text: '{' }]).next).toEqual([1, 0]);
});

test('after a restart, a cursor stays among the kept entries, and otherwise goes back to the first new entry', () => {
  const state = buildState(originChange('annals/2', 10), originChange('annals/3', 20));
  const move = (origin, entry) => moveToCurrentOrigin(state, { origin, entry, position: 4 });
  expect([move('annals/1', 9), move('annals/1', 15), move('annals/2', 15)]).toEqual([
    { origin: 'annals/3', entry: 9, position: 4 },
    { origin: 'annals/3', entry: 10, position: 0 },
    { origin: 'annals/3', entry: 15, position: 4 },
  ]);
});

test('a cursor of another log is refused', () => {
  expect(() => moveToCurrentOrigin(buildState(), { origin: 'annals/9', entry: 0, position: 0 })).toThrow('another log');
});
