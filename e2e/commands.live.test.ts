// The commands of a checkout, run as a user runs them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { finish, lacks, ROOT, removeFolder, scratchFolder, tether } from '@annals/testkit';
import { expect, test } from 'vitest';

const { PATH, HOME, TMPDIR, ANNALS_CACHE_DIR, TEST_DOCKER } = process.env;
const launch = (command, args, env) =>
  spawn(command, args, { cwd: ROOT, env: { PATH, HOME, TMPDIR, ANNALS_CACHE_DIR, TEST_DOCKER, ...env } });
const shell = (line, env) => finish(launch('bash', ['-c', line], env));

/** Starts the demo, runs the curl line that it prints, and stops it. */
async function listedByDemo(env) {
  const demo = launch('scripts/run', ['node', 'packages/cli/src/demo/main.ts'], { ANNALS_PORT: '0', ...env });
  tether(demo);
  const exited = once(demo, 'exit');
  for await (const line of createInterface({ input: demo.stdout })) {
    if (!line.includes('curl')) continue;
    const { stdout } = await shell(line);
    demo.kill('SIGINT');
    expect(await exited).toEqual([0, null]);
    return JSON.parse(stdout).data;
  }
  throw new Error(`${await demo.stderr.toArray()}`);
}

test("the demo lists samples of all four formats, once, and leaves the user's own data alone", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const ANNALS_DEMO_DIR = cleanUp.adopt(await scratchFolder('demo'), removeFolder);
  const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('data'), removeFolder);
  const env = { ANNALS_DEMO_DIR, ANNALS_DATA_DIR, ANNALS_CLICKHOUSE_URL: 'http://127.0.0.1:1' };

  const rows = await listedByDemo(env);
  expect(rows.map((row) => row.eventType)).toEqual(
    expect.arrayContaining(['PATIENT_RECORD_READ', 'courses.updated', 'keys.deleted', 'order.updated']),
  );
  expect(await listedByDemo(env)).toEqual(rows);
  expect(await readdir(ANNALS_DATA_DIR)).toEqual([]);
});

test.skipIf(lacks('clickhouse'))(
  'with-servers starts the servers that are named, and exits as its command did',
  async () => {
    const inside =
      'env | grep -o "^TEST_.*_URL"; curl -s -d "SELECT 7" $TEST_CLICKHOUSE_URL; echo $TEST_CLICKHOUSE_URL; exit 3';
    const { code, stdout } = await shell(`scripts/with-servers sh -c '${inside}'`, { TEST_SERVERS: 'clickhouse' });
    const [variable, answer, url] = stdout.trim().split('\n');
    expect([code, variable, answer]).toEqual([3, 'TEST_CLICKHOUSE_URL', '7']);
    await expect(fetch(url)).rejects.toThrow();
  },
);

test('scripts/annals works from any folder, and keeps stdout for the command', async () => {
  expect(await shell(`cd / && '${ROOT}scripts/annals' --version`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^[\d.]+\n$/),
  });
});
