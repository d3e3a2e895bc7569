// Usage: node scripts/package/build.ts [FOLDER]
// Makes what the package holds. It is JavaScript, since Node strips no types under node_modules.
import { chmod, cp } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { CONSOLE_FOLDER } from '../../packages/console/built.ts';

const root = join(import.meta.dirname, '../..');
const dir = process.argv[2] ?? join(root, 'dist');

/** Each file that the source finds by its own address, and where that is in the package. */
const MOVED: Record<string, string> = {
  "'./clickhouse-process.ts'": "'clickhouse-process.js'",
  "'./postgres-process.ts'": "'postgres-process.js'",
  "'dist/'": "'console/'",
};

await build({
  cwd: root,
  input: [
    'scripts/package/annals.ts',
    'packages/cli/src/main.ts',
    'packages/embedded/src/clickhouse-process.ts',
    'packages/embedded/src/postgres-process.ts',
  ],
  platform: 'node',
  // `main.ts` awaits the command, so a chunk that imported from it would wait for ever.
  preserveEntrySignatures: 'strict',
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  plugins: [
    {
      name: 'own code alone',
      load: {
        filter: { id: /\/node_modules\// },
        handler: (id) => Promise.reject(new Error(`${id} is of no package in the root's dependencies`)),
      },
    },
    {
      name: 'moved files',
      transform: {
        filter: { id: /\/(packages|services)\/[^/]+\/(src\/|built\.ts)/, code: 'import.meta' },
        handler: (code, id) =>
          code.replace(/(?:('[^']*'), )?import\.meta/g, (found, path: string) => {
            if (!MOVED[path]) throw new Error(`${id} has ${found}, and the package has no such file`);
            return `${MOVED[path]}, import.meta`;
          }),
      },
    },
  ],
  output: { dir, cleanDir: true },
});
await chmod(join(dir, 'annals.js'), 0o755);
await cp(CONSOLE_FOLDER, join(dir, 'console'), { recursive: true });
