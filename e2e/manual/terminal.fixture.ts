// A reader's terminal: bash in an empty folder, with `annals` and `jq` on its PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ANNALS_LEDGER_KEY, AWS_ENV, finish, program, ROOT, removeFolder, scratchFolder } from '@annals/testkit';

/** A test's own servers have ports of five digits, so any other address is someone else's. */
const FOREIGN = /(?:127\.0\.0\.1|localhost)(?!:\d{5})\S*|\/\/[\w.-]*example\.\w+/;

/** Without it, the suites that need a terminal are skipped. */
export const JQ = await program('jq').catch((error) =>
  process.env.CI ? Promise.reject(error) : console.warn(error.message),
);

/** `env` is what the reader has exported. It must name a server, or the client commands would try the default port. */
export async function openTerminal(env) {
  const folder = await scratchFolder('manual');
  const scripts = join(folder, 'scripts');
  await mkdir(scripts);
  // In a checkout these two would first set up what is missing.
  await symlink(process.env.TEST_COMMAND, join(scripts, 'annals'));
  await symlink('/usr/bin/env', join(scripts, 'run'));
  await symlink(join(ROOT, 'examples'), join(folder, 'examples'));
  await symlink(JQ, join(scripts, 'jq'));
  const PATH = [scripts, dirname(process.execPath), process.env.PATH].join(':');
  const usual = { PATH, NODE_COMPILE_CACHE: `${ROOT}node_modules/.cache/node`, ANNALS_LEDGER_KEY, ...AWS_ENV };
  const running = new AsyncDisposableStack();
  running.defer(() => removeFolder(folder));

  function bash(script) {
    const [foreign] = FOREIGN.exec(script) ?? [];
    if (foreign) throw new Error(`Put a server of the test's own in place of ${foreign}`);
    // With a socket for its stdin, bash would read the developer's .bashrc.
    return spawn('bash', ['--norc', '-eo', 'pipefail', '-c', script], { cwd: folder, env: { ...usual, ...env } });
  }

  /** Gives what it printed, and throws if any of its commands fails. */
  async function run(script) {
    const { code, stdout, stderr } = await finish(bash(script));
    if (code !== 0) throw new Error(`${script}ended with ${code}: ${stderr}${stdout}`);
    return stdout;
  }

  return {
    run,
    /** For a script that leaves jobs running. They end with its stdin, and so with this process, or by what this returns. */
    start(script) {
      const child = bash(`trap 'kill $(jobs -p); wait' EXIT\n${script}\nread _`);
      const closed = once(child, 'close');
      child.stdout.resume();
      child.stderr.pipe(process.stderr, { end: false });
      async function stop() {
        child.stdin.on('error', () => {}).end();
        await closed;
      }
      running.defer(stop);
      return stop;
    },
    /** The settings that a script exports. */
    async exported(script) {
      return JSON.parse(await run(`${script}\njq -n 'env | with_entries(select(.key | startswith("ANNALS_")))'`));
    },
    read: (file) => readFile(join(folder, file), 'utf8'),
    write: (file, text) => writeFile(join(folder, file), text),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
