import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startClickHouse } from './clickhouse.ts';
import { freePort } from './free-port.ts';

test('ClickHouse is restarted if it stops responding while its process still runs', async () => {
  const [folder, port] = [await mkdtemp(join(tmpdir(), 'annals-test-')), await freePort()];
  const warnings = [];
  const options = { folder: join(folder, 'clickhouse'), port, headers: {} };
  const store = await startClickHouse(options, (message) => warnings.push(message), 4);
  onTestFinished(async () => {
    await store.stop();
    await rm(folder, { recursive: true });
  });
  const query = async (body) => (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).text();
  const pid = store.pid();

  await query('SYSTEM STOP LISTEN HTTP');

  await expect.poll(() => store.pid(), { timeout: 30_000 }).not.toBe(pid);
  expect(await vi.waitFor(() => query('SELECT 1'), { timeout: 25_000 })).toBe('1\n');
  expect(warnings[0]).toMatch(/^The embedded ClickHouse has shown no sign of life/);
});
