import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { signCheckpoint } from '@annals/tlog';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { buildTree, KEY } from './ledger.fixture.ts';
import { Witness } from './witness.ts';

const [SMALL, LARGE] = ['ab', 'abc'].map((letters) => buildTree(letters).checkpoint);

let folder: string;
let witness: Witness;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'annals-witness-'));
  witness = new Witness(folder, undefined);
});
afterEach(() => rm(folder, { recursive: true }));

test('a smaller checkpoint does not replace a larger one', async () => {
  for (const checkpoint of [SMALL, LARGE, SMALL]) await witness.save(signCheckpoint(checkpoint, KEY));
  expect(await witness.read(LARGE.origin)).toEqual([LARGE]);
});

test('a checkpoint counts for any log at its Postgres address, and for its own log at any address', async () => {
  await witness.save(signCheckpoint(LARGE, KEY));
  const elsewhere = new Witness(folder, 'postgres://127.0.0.1/other');
  expect(await witness.read('annals/other')).toEqual([LARGE]);
  expect(await elsewhere.read(LARGE.origin)).toEqual([LARGE]);
  expect(await elsewhere.read('annals/other')).toEqual([]);
});

test('a damaged checkpoint is an error, and is not taken for a missing one', async () => {
  await witness.save(signCheckpoint(LARGE, KEY));
  await writeFile(join(folder, 'witness', 'embedded.checkpoint'), '');
  await expect(witness.read(LARGE.origin)).rejects.toThrow("can't be read");
});
