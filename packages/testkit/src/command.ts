import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tether } from './servers/program.ts';
import { AWS_ENV } from './servers/sqs.ts';

export type Env = Record<string, string | undefined>;

export const ROOT: string = fileURLToPath(new URL('../../../', import.meta.url));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Processes that share stores must share this, and in a test each has a data folder of its own. */
export const ANNALS_LEDGER_KEY: string = '7e57'.repeat(16);

/** Runs `annals ARGS` with these settings and no others. */
export function spawnAnnals(args: readonly string[], env: Env): ChildProcessWithoutNullStreams {
  const { TMPDIR, TEST_COMMAND = `${ROOT}packages/cli/src/main.ts` } = process.env;
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  const child = spawn(TEST_COMMAND, args, {
    env: { PATH, TMPDIR, NODE_COMPILE_CACHE: `${ROOT}node_modules/.cache/node`, ANNALS_LEDGER_KEY, ...AWS_ENV, ...env },
  });
  tether(child);
  return child;
}

export async function finish(child: ChildProcessWithoutNullStreams, input = ''): Promise<Finished> {
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { code, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

/** Runs a command to its end. */
export function annalsCommand(args: readonly string[], env: Env = {}, input = ''): Promise<Finished> {
  return finish(spawnAnnals(args, env), input);
}

/** The most memory that a running process has used, in MB. Only Linux tells. */
export async function peakMegabytesOf(pid: number): Promise<number> {
  return (Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
}
