import { expect, test } from 'vitest';
import { findUnusedParameters } from './unused-parameters.ts';

test.each([
  ['actorId=ada&actorId=bob&tz=utc&event=7', { actorId: ['ada', 'bob'] }, []],
  ['actorId=ada&actorId=bob', { actorId: ['ada'] }, ['actorId=bob']],
  ['actor=ada&actor=ada&flag', {}, ['actor=ada', 'flag']],
  ['range=2d&tz=Mars', { range: '30d' }, ['range=2d', 'tz=Mars']],
  ['from=&event=1&event=2', { from: '' }, ['event=2']],
  ['constructor=x', {}, ['constructor=x']],
])('given ?%s, a page that used %j has ignored %j', (query, used, unused) => {
  expect(findUnusedParameters(new URLSearchParams(query), used)).toEqual(unused);
});
