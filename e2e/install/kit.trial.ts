import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '@annals/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import workspace from '../../package.json' with { type: 'json' };
import kit from '../../packages/client/package.json' with { type: 'json' };
import { newcomer } from './newcomer.fixture.ts';

/** For each entry point, a name that it exports, and the peer dependencies that it needs. */
const ENTRIES = {
  '.': ['append', []],
  './context': ['withAuditContext', []],
  './outbox': ['withinTransaction', []],
  './http': ['AnnalsClient', []],
  './fastify': ['fastifyAudit', ['fastify']],
  './nestjs': ['AuditModule', ['@nestjs/common', '@nestjs/core', 'reflect-metadata', 'rxjs']],
  './typeorm': ['Auditable', ['typeorm']],
  './sqs': ['AuditLogEventPublisher', ['@aws-sdk/client-sqs']],
  './nats': ['CloudEventPublisher', ['@nats-io/jetstream']],
};

let user;
let tarball;
beforeAll(async () => {
  user = await newcomer();
  ({ tarball } = await user.pack('packages/client'));
});
afterAll(() => user.cleanUp());

/** Installs the kit and the given peers in a new folder, and returns the folder. */
async function createService(name: string, peers: string[]): Promise<string> {
  const folder = await user.emptyFolder(name);
  const versions = { ...workspace.devDependencies, ...kit.devDependencies };
  const others = ['@types/node', ...peers].map((peer) => `${peer}@${versions[peer]}`);
  await user.run(folder, 'npm', 'install', '--prefix', folder, tarball, ...others);
  return folder;
}

test('these tests cover every entry point', () => {
  expect(Object.keys(ENTRIES).sort()).toEqual(Object.keys(kit.exports).sort());
});

test.each(Object.entries(ENTRIES))(
  '%s loads and has its types, with only its own peer dependencies installed',
  async (entry, [name, peers]) => {
    const folder = await createService(name, peers);
    const installed = await readdir(join(folder, 'node_modules'), { recursive: true });
    expect(
      Object.keys(kit.peerDependencies).filter((peer) => installed.includes(peer) && !peers.includes(peer)),
    ).toEqual([]);

    const specifier = `@annals/client${entry.slice(1)}`;
    // The error that is expected shows that the type isn't `any`.
    const source = `import { ${name} } from '${specifier}';
    // @ts-expect-error
    export const wrong: number = ${name};
    console.log(typeof ${name});`;
    for (const file of ['use.mts', 'use.cts']) await writeFile(join(folder, file), source);
    const tsc = (...args) =>
      user.run(
        folder,
        join(ROOT, 'node_modules/.bin/tsc'),
        '--strict',
        '--target',
        'esnext',
        '--types',
        'node',
        ...args,
      );
    await tsc('--module', 'preserve', '--moduleResolution', 'bundler', '--noEmit', 'use.mts');
    await tsc('--module', 'nodenext', 'use.mts', 'use.cts');
    for (const file of ['use.mjs', 'use.cjs']) expect(await user.run(folder, 'node', file)).toBe('function\n');
  },
);

test("a NestJS request's context, in CommonJS, reaches the other entry points, required or imported", async () => {
  const folder = await createService('nest', [...ENTRIES['./nestjs'][1], '@nestjs/platform-express']);
  const source = `
    const { Controller, Get, Module } = require('@nestjs/common');
    const { NestFactory } = require('@nestjs/core');
    const { AuditModule } = require('@annals/client/nestjs');
    const { auditContext } = require('@annals/client/context');
    class Orders {
      async list() {
        let parameters;
        await (await import('@annals/client')).append({ eventType: 'order.read' }, async (_, given) => (parameters = given));
        return { seen: auditContext().requestId, written: JSON.parse(parameters.flat()[0]).requestId };
      }
    }
    Get()(Orders.prototype, 'list', Object.getOwnPropertyDescriptor(Orders.prototype, 'list'));
    Controller()(Orders);
    class App {}
    Module({ imports: [AuditModule.forRoot({ outbox: false, requestId: () => 'r1' })], controllers: [Orders] })(App);
    NestFactory.create(App, { logger: false }).then(async (app) => {
      await app.listen(0, '127.0.0.1');
      console.log(await (await fetch(await app.getUrl())).text());
      await app.close();
    });`;
  await writeFile(join(folder, 'app.cjs'), source);
  expect(JSON.parse(await user.run(folder, 'node', 'app.cjs'))).toEqual({ seen: 'r1', written: 'r1' });
});
