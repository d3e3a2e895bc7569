import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { killOnParentExit } from './servers/program.ts';
import { AWS_ENV } from './servers/sqs.ts';

export type Env = Record<string, string | undefined>;

export const ROOT: string = fileURLToPath(new URL('../../../', import.meta.url));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Processes that share stores must share the ledger key. Each would otherwise generate its own in its data folder. */
export const ANNALS_LEDGER_KEY: string = '7e57'.repeat(16);

/** Runs `annals ARGS` with these settings and no others. */
export function spawnAnnals(args: readonly string[], env: Env): ChildProcessWithoutNullStreams {
  const { TMPDIR, TEST_COMMAND = `${ROOT}packages/cli/src/main.ts` } = process.env;
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  const child = spawn(TEST_COMMAND, args, {
    env: { PATH, TMPDIR, NODE_COMPILE_CACHE: `${ROOT}node_modules/.cache/node`, ANNALS_LEDGER_KEY, ...AWS_ENV, ...env },
  });
  killOnParentExit(child);
  return child;
}

/** Writes `input` to the child's stdin, waits for the child to exit, and returns its output. */
export async function finish(child: ChildProcessWithoutNullStreams, input = ''): Promise<Finished> {
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { code, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

/** Runs `annals ARGS` and waits for it to exit. */
export function annalsCommand(args: readonly string[], env: Env = {}, input = ''): Promise<Finished> {
  return finish(spawnAnnals(args, env), input);
}

/** Returns the peak memory of a running process, in MB. This reads `/proc`, so it works only on Linux. */
export async function readPeakMegabytes(pid: number): Promise<number> {
  return (Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
}
