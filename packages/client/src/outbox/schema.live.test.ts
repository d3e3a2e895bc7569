import 'reflect-metadata';
import { lacks, outboxBus } from '@annals/testkit';
import EventEmitter2 from 'eventemitter2';
import Fastify from 'fastify';
import { Column, DataSource, Entity, PrimaryColumn } from 'typeorm';
import { expect, test } from 'vitest';
import { fastifyAudit } from '../capture/fastify.ts';
import { Auditable, AuditSubscriber } from '../typeorm/index.ts';
import { withinTransaction } from './transaction.ts';

@Auditable()
@Entity('notes')
class Note {
  @PrimaryColumn('int') id;
  @Column('text') text;
}

test.skipIf(lacks('postgres'))('every way of writing an entry goes to the outboxSchema', async () => {
  await using bus = await outboxBus();
  await using cleanUp = new AsyncDisposableStack();
  await bus.sql.unsafe('CREATE SCHEMA "Shop ""1"""; ALTER TABLE audit_outbox SET SCHEMA "Shop ""1"""');
  const outboxSchema = 'Shop "1"';
  const events = new EventEmitter2();
  const app = cleanUp.adopt(Fastify(), (open) => open.close());
  await app.register(fastifyAudit, { outbox: bus.sql, outboxSchema, events });
  const source = new DataSource({ type: 'postgres', url: bus.url, entities: [Note], synchronize: true });
  cleanUp.adopt(await source.initialize(), (open) => open.destroy());
  AuditSubscriber.attach(source, { outboxSchema });

  await app.audit.append([{ eventType: 'first.appended' }, { eventType: 'second.appended' }], bus.sql);
  events.emit('event.mirrored');
  await app.audit.flush();
  await bus.sql.begin((tx) => withinTransaction(tx, () => events.emit('event.held')));
  await source.getRepository(Note).save({ id: 1, text: 'a' });

  const entries = await bus.sql`SELECT entry FROM "Shop ""1""".audit_outbox ORDER BY id`;
  expect(entries.map(({ entry }) => JSON.parse(entry).eventType)).toEqual([
    'first.appended',
    'second.appended',
    'event.mirrored',
    'event.held',
    'notes.created',
  ]);
});
