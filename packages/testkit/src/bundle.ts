import { chmod } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { ROOT } from './command.ts';

/** The tests start `annals` hundreds of times. As a bundle it starts sooner, having no modules to look for. */
export default async function bundleCommand(): Promise<void> {
  const dir = `${ROOT}packages/cli/dist`;
  await build({
    input: `${ROOT}packages/cli/src/main.ts`,
    platform: 'node',
    // These load files that lie beside their code. They are matched once they are resolved to a path.
    external: [/\/ffi-rs\//, /\/chdb\//, /\/@platformatic\/kafka\//],
    plugins: [
      {
        name: 'find the embedded stores and the console where their source is',
        transform: {
          filter: { id: /\/packages\/(embedded\/src|console)\// },
          handler: (code, id) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id))),
        },
      },
    ],
    output: { dir, cleanDir: true },
  });
  process.env.TEST_COMMAND = `${dir}/main.js`;
  await chmod(process.env.TEST_COMMAND, 0o755);
}
