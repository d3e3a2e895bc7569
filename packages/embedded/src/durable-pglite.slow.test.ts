import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { protocol } from '@electric-sql/pglite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DurablePGlite } from './durable-pglite.ts';
import { ROUND_INTERVAL_MS } from './postgres-maintenance.ts';

const { parse, bind, execute, sync } = protocol.serialize;

test('an idle Postgres is checkpointed on time, but not between the messages of a statement', {
  timeout: 180_000,
}, async () => {
  const folder = await mkdtemp(join(tmpdir(), 'annals-test-'));
  vi.useFakeTimers({ toFake: ['performance'] });
  const warn = vi.fn();
  const db = await DurablePGlite.open(join(folder, 'postgres'), { onProgress() {}, onPanic: warn, warn });
  onTestFinished(async () => {
    vi.useRealTimers();
    await db.close();
    await rm(folder, { recursive: true });
  });
  const lastCheckpoint = async () => (await db.query('SELECT redo_lsn FROM pg_control_checkpoint()')).rows;
  async function runAsClient(text) {
    let answer = '';
    for (const message of [parse({ text }), bind(), execute(), sync()])
      await db.execProtocolRawStream(message, {
        onRawData: (bytes) => {
          answer += Buffer.from(bytes);
        },
      });
    return answer;
  }

  const first = await lastCheckpoint();
  await runAsClient('CREATE TABLE notes (note text)');
  expect(await lastCheckpoint()).toEqual(first);

  vi.advanceTimersByTime(ROUND_INTERVAL_MS);
  expect(await runAsClient("INSERT INTO notes VALUES ('one')")).toContain('INSERT 0 1');
  expect(await lastCheckpoint()).not.toEqual(first);
  expect(warn).not.toHaveBeenCalled();
});
