import { chmod } from 'node:fs/promises';
import { build } from 'rolldown';
import { ROOT } from './command.ts';

/** The tests start `annals` hundreds of times. As a bundle it starts sooner, having no modules to look for. */
export default async function bundleCommand(): Promise<void> {
  const dir = `${ROOT}packages/cli/dist`;
  await build({
    input: `${ROOT}packages/cli/src/main.ts`,
    platform: 'node',
    // These run or read files that lie beside their code. The second is matched once it is resolved to a path.
    external: ['@annals/embedded', /\/@platformatic\/kafka\//],
    output: { dir, cleanDir: true },
  });
  process.env.TEST_COMMAND = `${dir}/main.js`;
  await chmod(process.env.TEST_COMMAND, 0o755);
}
