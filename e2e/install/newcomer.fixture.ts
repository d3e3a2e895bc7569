// Simulates a new user, who has a clone of the last commit, npm, and nothing that Annals sets up.
import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { ROOT, removeFolder, run, scratchFolder } from '@annals/testkit';

/** The environment variables that `npm run` and `scripts/run` add, which a new user wouldn't have. */
const ADDED_VARIABLES = /^(npm_(?!config_)|npm_config_((local_|global_)?prefix|loglevel)|NODE$|NODE_ENV$)/;

export async function newcomer() {
  const home = await scratchFolder('install');
  const clone = join(home, 'clone');
  await run('git', ['clone', '--quiet', ROOT, clone]);

  const folders = process.env.PATH.split(delimiter).filter(
    (folder) => !folder.includes('node_modules') && !folder.startsWith(process.env.ANNALS_CACHE_DIR),
  );
  const envWith = (node: string) => ({
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ADDED_VARIABLES.test(name))),
    PATH: [dirname(node), ...folders].join(delimiter),
    ANNALS_CACHE_DIR: join(home, 'cache'),
  });

  return {
    clone,
    async emptyFolder(name: string): Promise<string> {
      await mkdir(join(home, name));
      return join(home, name);
    },
    /** Runs a command with Node 24, and returns its stdout. */
    async run(cwd: string, command: string, ...args: string[]): Promise<string> {
      const ran = run(command, args, { cwd, env: envWith(process.execPath) });
      return (await ran.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
    },
    /** Packs with the Node that `npm run` was started with, which may be older. */
    async pack(folder: string): Promise<{ tarball: string; files: string[] }> {
      const env = envWith(process.env.npm_node_execpath ?? process.execPath);
      const { stdout } = await run('npm', ['pack', '--json', '--pack-destination', home], {
        cwd: join(clone, folder),
        env,
      });
      const [{ filename, files }] = JSON.parse(stdout);
      return { tarball: join(home, filename), files: files.map(({ path }) => path) };
    },
    cleanUp: () => removeFolder(home),
  };
}
