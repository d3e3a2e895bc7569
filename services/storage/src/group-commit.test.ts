import { expect, test, vi } from 'vitest';
import { GroupCommit } from './group-commit.ts';

const item = (name, bytes = 1) => ({ name, rows: 1, bytes });

function createPausedCommits() {
  const inserts = [];
  const commits = new GroupCommit((items) => {
    inserts.push({ names: items.map(({ name }) => name).join(''), ...Promise.withResolvers() });
    return inserts.at(-1).promise;
  });
  return { commits, insert: (index) => vi.waitUntil(() => inserts[index], 10_000) };
}

test('requests that arrive during one insert form the next, and each resolves only after its own insert', async () => {
  const { commits, insert } = createPausedCommits();
  const answered = [];
  const commit = (name) => commits.commit([item(name)]).then(() => answered.push(name));
  commit('a');
  const first = await insert(0);
  const rest = Promise.all([commit('b'), commit('c')]);
  first.resolve();
  const second = await insert(1);
  expect([first.names, second.names, answered]).toEqual(['a', 'bc', ['a']]);
  second.resolve();
  await rest;
});

test('a group is bounded in bytes', async () => {
  const { commits, insert } = createPausedCommits();
  for (const name of 'abc') commits.commit([item(name, 20 * 2 ** 20)]);
  expect((await insert(0)).names).toBe('ab');
});

test('a failed insert fails its callers, and the next caller starts afresh', async () => {
  const { commits, insert } = createPausedCommits();
  const failing = commits.commit([item('a')]);
  (await insert(0)).reject(new Error('down'));
  await expect(failing).rejects.toThrow('down');
  const next = commits.commit([item('b')]);
  (await insert(1)).resolve();
  await expect(next).resolves.toBeUndefined();
});
