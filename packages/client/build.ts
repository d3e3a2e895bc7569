// Makes `dist`: JavaScript and types, with the workspace's own packages inside, since no registry has them.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import manifest from './package.json' with { type: 'json' };

const cwd = import.meta.dirname;
const others = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

// In one build, the entry points share their chunks, and so one request context.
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
  external: others.map((name) => new RegExp(`^${name}(/|$)`)),
  plugins: [dts({ cwd, tsconfig: 'tsconfig.build.json' })],
  output: { dir: 'dist', cleanDir: true },
});
// `scripts/setup.sh` takes this file, written last, for the time of the build.
await copyFile(join(cwd, '../../LICENSE'), join(cwd, 'dist/LICENSE'));
