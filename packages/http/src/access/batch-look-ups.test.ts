import { expect, test, vi } from 'vitest';
import { batchLookUps } from './batch-look-ups.ts';

test('ids that are requested during a look-up form the next batch, even if that look-up fails', async () => {
  const first = Promise.withResolvers();
  const findAll = vi.fn(async () => new Map([['a', 1]])).mockReturnValueOnce(first.promise);
  const find = batchLookUps(findAll);
  const failing = find('a');
  await vi.waitUntil(() => findAll.mock.calls.length > 0);
  const later = Promise.all(['a', 'b', 'b'].map(find));
  first.reject(new Error('Postgres is down'));

  await expect(failing).rejects.toThrow('Postgres is down');
  expect(await later).toEqual([1, undefined, undefined]);
  expect(findAll.mock.calls).toEqual([[['a']], [['a', 'b']]]);
});
