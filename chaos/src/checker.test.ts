import { expect, test } from 'vitest';
import { judge } from './checker.ts';
import { scheduleFor } from './schedule.ts';

const [one, bulk, junk] = [
  ['one', 1],
  ['bulk', 2],
  ['junk', 0],
].map(([name, rows]) => ({ channel: 'sqs', name, rows }));
const at = (message, position) => ({ ...message, position });
const sound = {
  table: [one, bulk, bulk],
  listed: [one, bulk, bulk],
  fed: [one, bulk, bulk],
  letters: [at(junk, 'a'), at(junk, 'b')],
};

test.each([
  [{}, {}],
  [{ table: [one, bulk] }, { lost: ['sqs bulk'] }],
  [{ listed: [bulk, bulk] }, { lost: ['sqs one'] }],
  [{ fed: [one, bulk] }, { lost: ['sqs bulk'] }],
  [{ letters: [] }, { lost: ['sqs junk'] }],
  [{ table: [one, one, bulk, bulk] }, { doubled: ['sqs one'] }],
  [{ letters: [at(junk, 'a'), at(junk, 'a')] }, { doubled: ['sqs junk at a'] }],
  [{ letters: [at(junk, 'a'), at(one, 'c')] }, { wronglyQuarantined: ['sqs one'] }],
  [{ listed: [one, bulk, bulk, { channel: 'nats', name: 'one' }] }, { invented: ['nats one'] }],
])('the checker finds what is wrong with %j', (change, found) => {
  expect(judge([one, bulk, junk], { ...sound, ...change })).toEqual({
    lost: [],
    doubled: [],
    wronglyQuarantined: [],
    invented: [],
    ...found,
  });
});

test('a seed gives one schedule, in which all 21 kinds of fault come before any repeats', () => {
  expect(scheduleFor(7, 30)).toEqual(scheduleFor(7, 30));
  expect(scheduleFor(7, 30)).not.toEqual(scheduleFor(8, 30));
  expect(new Set(scheduleFor(7, 21).map(({ action, target }) => action + target)).size).toBe(21);
});
