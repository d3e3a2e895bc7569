// A reader's terminal: bash in an empty folder, with `annals` and `jq` on its PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ANNALS_LEDGER_KEY, AWS_ENV, finish, program, ROOT, removeFolder, scratchFolder } from '@annals/testkit';

/** Matches an address that a script must not call. A test's own servers have five-digit ports, so any other address isn't the test's. */
const FOREIGN = /(?:127\.0\.0\.1|localhost)(?!:\d{5})\S*|\/\/[\w.-]*example\.\w+/;

/** The path of `jq`. If `jq` is missing, the suites that need a terminal are skipped. */
export const JQ = await program('jq').catch((error) =>
  process.env.CI ? Promise.reject(error) : console.warn(error.message),
);

/** `env` holds the variables that the reader has exported. Set `ANNALS_URL` before a client command runs, or it would call the default port. */
export async function openTerminal(env) {
  const folder = await scratchFolder('manual');
  const scripts = join(folder, 'scripts');
  await mkdir(scripts);
  // The real `scripts/annals` and `scripts/run` would first install what is missing, so these links stand in for them.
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

  /** Runs a script and returns its stdout. Throws if any of the script's commands fails. */
  async function run(script) {
    const { code, stdout, stderr } = await finish(bash(script));
    if (code !== 0) throw new Error(`${script}ended with ${code}: ${stderr}${stdout}`);
    return stdout;
  }

  return {
    run,
    /**
     * Runs a script that leaves background jobs, and returns a function that stops them. The jobs also stop when the script's stdin
     * closes, so they can't outlive this process.
     */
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
    /** Runs a script, and returns the `ANNALS_*` variables that are exported afterwards. */
    async exported(script) {
      return JSON.parse(await run(`${script}\njq -n 'env | with_entries(select(.key | startswith("ANNALS_")))'`));
    },
    read: (file) => readFile(join(folder, file), 'utf8'),
    write: (file, text) => writeFile(join(folder, file), text),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
