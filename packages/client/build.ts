// Builds the kit's JavaScript and types into `dist`. The workspace's own packages are bundled in, because no registry
// has them.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import manifest from './package.json' with { type: 'json' };

const cwd = import.meta.dirname;
const externalPackages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

// All entry points are built together, so that they share their chunks and therefore one request context.
await build({
  cwd,
  input: {
    index: 'src/index.ts',
    context: 'src/context.ts',
    outbox: 'src/outbox/index.ts',
    fastify: 'src/capture/fastify.ts',
    nestjs: 'src/capture/nestjs.ts',
    typeorm: 'src/typeorm/index.ts',
    sqs: 'src/sqs/index.ts',
    nats: 'src/nats/publisher.ts',
    http: 'src/http/index.ts',
  },
  platform: 'node',
  external: externalPackages.map((name) => new RegExp(`^${name}(/|$)`)),
  plugins: [dts({ cwd, tsconfig: 'tsconfig.build.json' })],
  output: { dir: 'dist', cleanDir: true },
});
// This file is written last, because `scripts/setup.sh` takes its time to be the time of the build.
await copyFile(join(cwd, '../../LICENSE'), join(cwd, 'dist/LICENSE'));
