// Runs the examples in docs/guides/kit.md. The test is here because only this package has the frameworks that they use.
import 'reflect-metadata';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  Annals,
  freshStores,
  lacks,
  minutesAgo,
  native,
  natsBus,
  outboxBus,
  removeFolder,
  scratchFolder,
  sqsBus,
  TEAM,
  TOKEN,
} from '@annals/testkit';
import { jetstream } from '@nats-io/jetstream';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EventEmitter2, EventEmitterModule } from '@nestjs/event-emitter';
import Fastify from 'fastify';
import { Column, DataSource, Entity, PrimaryColumn } from 'typeorm';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { example } from '../../../e2e/manual/pages.fixture.ts';
import * as fastify from './capture/fastify.ts';
import * as nestjs from './capture/nestjs.ts';
import * as root from './index.ts';
import * as nats from './nats/publisher.ts';
import * as sqs from './sqs/index.ts';
import * as typeorm from './typeorm/index.ts';

const KIT = { ...root, ...fastify, ...nestjs, ...typeorm, ...sqs, ...nats };

describe.skipIf(lacks('nats', 'sqs', 'clickhouse', 'postgres'))("the kit guide's examples", () => {
  const cleanUp = new AsyncDisposableStack();
  let folder;
  let outbox;
  let stream;
  let queue;
  let annals;

  beforeAll(async () => {
    folder = cleanUp.adopt(await scratchFolder('kit'), removeFolder);
    const stores = cleanUp.use(await freshStores());
    outbox = cleanUp.use(await outboxBus());
    stream = cleanUp.use(await natsBus());
    queue = cleanUp.use(await sqsBus());
    await outbox.sql.unsafe('CREATE TABLE orders (id int, status text); CREATE TABLE discounts (id int, value int)');
    annals = cleanUp.use(await Annals.ready({ ...stores.env, ...outbox.env, ...stream.env, ...queue.env }));
  });
  afterAll(() => cleanUp.disposeAsync());

  /**
   * Runs code with the kit's exports and the `host` variables in scope. The code is written to a file, so that its
   * decorators get compiled.
   */
  async function run(code, host) {
    const scope = { ...KIT, ...host };
    const file = join(folder, `${crypto.randomUUID()}.ts`);
    await writeFile(file, `export default async ({ ${Object.keys(scope)} }) => {\n${code}\n};`);
    return (await import(file)).default(scope);
  }

  const waitForRow = async (eventType) => (await annals.untilEvents(1, `eventType=${eventType}`))[0];

  test("the context example sets the actor of the job's entries", async () => {
    const job = { requestedBy: 'ida' };
    const work = () => root.append({ eventType: 'file.imported' }, outbox.sql);
    await run(example('docs/guides/kit.md#context'), { job, tenantId: 'north', run: work });

    expect(await waitForRow('file.imported')).toMatchObject({ actorId: 'ida', tenantId: 'north', source: 'import' });
  });

  test('the append example stores a row', async () => {
    await run(example('docs/guides/kit.md#append'), { sql: outbox.sql, id: 7 });

    expect(await waitForRow('order.refunded')).toMatchObject({ resourceId: '7' });
  });

  test('the capture examples record events on Fastify, on Nest and in a transaction', async () => {
    const [app, events] = [Fastify(), new EventEmitter2()];
    const host = { app, events, pool: outbox.sql, Module, EventEmitterModule };
    const nest = await NestFactory.create(
      await run(`${example('docs/guides/kit.md#capture')} class A {}; return A;`, host),
      {
        logger: false,
        abortOnError: false,
      },
    );
    await using _ = { [Symbol.asyncDispose]: () => Promise.all([app.close(), nest.close()]) };
    await Promise.all([app.ready(), nest.init()]);
    nest.get(EventEmitter2).emit('cart.emptied', {});
    const change = { sql: outbox.sql, events, id: 1, previousValue: 1000, value: 1500 };
    await run(example('docs/guides/kit.md#events-in-a-transaction'), change);

    expect(await waitForRow('cart.emptied')).toMatchObject({ producer: 'shop' });
    expect(await waitForRow('discount.updated')).toMatchObject({ producer: 'shop', changes: { to: { value: 1500 } } });
  });

  test('the @Auditable example masks the salary', async () => {
    const columns = "@PrimaryColumn('int') id; @Column('int') salary; @Column('int') updatedAt;";
    const options = JSON.stringify({ type: 'postgres', url: outbox.url, synchronize: true });
    const code = example('docs/guides/kit.md#auditable', {
      '… }': `${columns} }\nconst dataSource = new DataSource({ ...${options}, entities: [Employee] });`,
    });
    const dataSource = await run(`${code} return dataSource;`, { Column, DataSource, Entity, PrimaryColumn });
    await using _ = { [Symbol.asyncDispose]: () => dataSource.destroy() };
    await dataSource.getRepository('employees').save({ id: 1, salary: 900, updatedAt: 5 });

    expect((await waitForRow('employees.created')).changes.to).toEqual({ id: 1, salary: '***' });
  });

  test('the SQS example stores a row', async () => {
    await run(example('docs/guides/kit.md#sqs'), {
      ...{ sqsClient: queue.sqs, logger: undefined, errorReporter: undefined, appEnv: 'development' },
      ...{ aws: { resourcePrefix: queue.env.AWS_RESOURCE_PREFIX }, teamId: TEAM, correlationId: 'c-1' },
    });

    expect(await waitForRow('terms.deleted')).toMatchObject({ tenantId: TEAM, resourceId: '4', actorType: 'system' });
  });

  test('the NATS example stores a row', async () => {
    const code = example('docs/guides/kit.md#cloudevents', { 'com.ghasi-ehr': stream.stream });
    await run(code, { jetstream, connection: stream.nats, patientId: 'p-5' });

    expect(await waitForRow('PATIENT_RECORD_READ')).toMatchObject({ dataSubjectId: 'p-5', producer: 'clinic/charts' });
  });

  test('the HTTP example reads back what it sent', async () => {
    const rows = [];
    const code = example('docs/guides/kit.md#http', { '2026-09-01': minutesAgo(60), '…': 'rows.push(row);' });
    await run(code, { url: annals.url, token: TOKEN, messages: [native({ actorId: 'admin-1' })], rows });

    expect(rows).toMatchObject([{ eventType: 'order.updated', actorId: 'admin-1' }]);
  });
});
