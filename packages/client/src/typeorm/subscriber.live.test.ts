import 'reflect-metadata';
import { Annals, freshStores, kafkaBus, lacks, outboxBus, times } from '@annals/testkit';
import { untilSettled } from '@annals/testkit/conformance';
import { Body, Controller, Inject, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import {
  Column,
  DataSource,
  DeleteDateColumn,
  Entity,
  ManyToOne,
  OneToMany,
  PrimaryColumn,
  PrimaryGeneratedColumn,
  UpdateDateColumn,
} from 'typeorm';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Audit, AuditModule, AuditOutboxRepository } from '../capture/nestjs.ts';
import { withAuditContext } from '../context.ts';
import { Auditable, AuditSubscriber } from './index.ts';

@Entity('schools')
class School {
  @PrimaryColumn('int') id;
}

@Auditable({ ignore: ['seenAt', 'updatedAt'], sensitive: ['salary'] })
@Entity('employees')
class Employee {
  @PrimaryGeneratedColumn() id;
  @Column('text', { name: 'job_title' }) title;
  @Column('int', { nullable: true }) salary;
  @Column('int', { nullable: true }) seenAt;
  @Column('numeric', { precision: 5, scale: 2, default: 40 }) hours;
  @ManyToOne(() => School, { nullable: true }) school;
  @UpdateDateColumn() updatedAt;
  @DeleteDateColumn() leftAt;
}

@Auditable()
@Entity('settings')
class Setting {
  @PrimaryColumn('text') scope;
  @PrimaryColumn('text') key;
  @Column('text') value;
}

const reversed = (text) => text && [...text].reverse().join('');

@Auditable()
@Entity('documents')
class Document {
  @PrimaryColumn('bytea') id;
  @Column('bytea', { nullable: true }) digest;
  @Column('text', { nullable: true, transformer: { to: reversed, from: reversed } }) sealed;
  @Column('text', { nullable: true, update: false }) origin;
  @Column('jsonb', { nullable: true }) body;
}

@Auditable()
@Entity('sessions')
class Session {
  @PrimaryColumn('text') token;
}

@Entity('teams')
class Team {
  @PrimaryColumn('int') id;
  @OneToMany(() => Member, 'team', { cascade: true }) members;
}

@Auditable()
@Entity('members')
class Member {
  @PrimaryGeneratedColumn() id;
  @Column('text', { unique: true }) name;
  @ManyToOne(() => Team, 'members', { orphanedRowAction: 'delete' }) team;
}

async function open(url, entities = [School, Employee, Setting, Document, Session, Team, Member]) {
  const source = await new DataSource({ type: 'postgres', url, entities, synchronize: true }).initialize();
  return Object.assign(source, { [Symbol.asyncDispose]: () => source.destroy() });
}

describe.skipIf(lacks('kafka', 'clickhouse', 'postgres')).each(['outbox', 'kafka'])(
  '@Auditable through the %s transport',
  (channel) => {
    const cleanUp = new AsyncDisposableStack();
    let annals;
    let source;
    let bus;
    let employees;
    let subscriber;
    let users = 0;

    beforeAll(async () => {
      const stores = cleanUp.use(await freshStores());
      const database = cleanUp.use(await outboxBus());
      bus = channel === 'kafka' ? cleanUp.use(await kafkaBus()) : database;
      annals = cleanUp.use(await Annals.ready({ ...stores.env, ...bus.env }));
      source = cleanUp.use(await open(database.url));
      subscriber = AuditSubscriber.attach(source, {
        producer: 'one',
        ...(channel === 'kafka' && { kafka: bus.producer, topic: bus.address }),
      });
      employees = source.getRepository(Employee);
      await source.getRepository(School).save([{ id: 1 }, { id: 2 }]);
    });
    afterAll(() => cleanUp.disposeAsync());

    /** Runs `work` as a new user, and returns the rows that it made, oldest first. */
    async function collectRows(work) {
      const id = ++users;
      await withAuditContext({ actor: { id }, ip: '192.0.2.14' }, work);
      await subscriber.flush();
      await untilSettled(bus);
      return annals.events(`actorId=${id}&order=asc`);
    }

    test('names the table, the user and only what changed', async () => {
      const employee = employees.create({ title: 'Teacher', salary: 100, seenAt: 1, school: { id: 1 } });
      let id;
      const rows = await collectRows(async () => {
        id = String((await employees.save(employee)).id);
        await employees.save(employee);
        await employees.save(Object.assign(employee, { seenAt: 2, hours: 40 }));
        await employees.save(Object.assign(employee, { title: 'Head', salary: 200, seenAt: 3 }));
        await employees.save(Object.assign(employee, { school: { id: 2 } }));
        await employees.remove(employee);
      });

      const common = {
        resource: 'employees',
        resourceId: id,
        actorType: 'user',
        ip: '192.0.2.14',
        producer: 'one',
        channel,
      };
      expect(rows).toMatchObject(
        ['created', 'updated', 'updated', 'deleted'].map((verb) => ({ ...common, eventType: `employees.${verb}` })),
      );
      expect(rows.map(({ changes: { from, to } }) => [from, to])).toEqual([
        [undefined, { id: Number(id), title: 'Teacher', salary: '***', hours: '40.00', leftAt: null, 'school.id': 1 }],
        [
          { title: 'Teacher', salary: '***' },
          { title: 'Head', salary: '***' },
        ],
        [{ 'school.id': 1 }, { 'school.id': 2 }],
        [{ id: Number(id), title: 'Head', salary: '***', hours: '40.00', leftAt: null, 'school.id': 2 }, undefined],
      ]);
    });

    test('gives no row for a write that is rolled back, in any way', async () => {
      const hire = (manager, title) => manager.save(Employee, { title });
      const failing = (manager, title) =>
        expect(
          manager.transaction((inner) => hire(inner, title).then(() => Promise.reject(new Error('no')))),
        ).rejects.toThrow('no');
      const rows = await collectRows(async () => {
        await failing(source.manager, 'rolled back');
        await source.transaction(async (manager) => {
          await hire(manager, 'in a transaction that had failed');
          await manager.query('SELECT 1 / 0').catch(() => {});
        });
        await source
          .transaction(async (outer) => {
            await outer.transaction((inner) => hire(inner, 'in a savepoint of one that is rolled back'));
            throw new Error('no');
          })
          .catch(() => {});
        await source.transaction(async (manager) => {
          await failing(manager, 'in a savepoint that is rolled back');
          await manager.transaction((inner) => hire(inner, 'kept'));
        });
      });

      expect(rows.map((row) => row.changes.to.title)).toEqual(['kept']);
    });

    test('records a soft removal, and a statement by criteria that touched a row', async () => {
      const employee = await employees.save(employees.create({ title: 'Cook' }));
      const rows = await collectRows(async () => {
        await employees.softRemove(employee);
        await employees.recover(employee);
        await employees.update(employee.id, { title: 'Chef', salary: () => 'salary + 1' });
        await employees.update(employee.id, { seenAt: 5 });
        await employees.update(-1, { title: 'No one' });
        await employees.softDelete(employee.id);
        await employees.delete(-1);
        await employees.delete(employee.id);
      });

      const id = String(employee.id);
      expect(rows).toMatchObject([
        { resourceId: id, changes: { from: { leftAt: null }, to: { leftAt: expect.stringMatching(/Z$/) } } },
        { resourceId: id, changes: { to: { leftAt: null } } },
        { resourceId: '*', changes: { to: { title: 'Chef', salary: '***' } } },
        { resourceId: '*', changes: { to: { leftAt: '(computed in SQL)' } } },
        { resourceId: '*', eventType: 'employees.deleted' },
      ]);
    });

    test('redacts a secret setting by its key, even if the key is unchanged', async () => {
      const settings = source.getRepository(Setting);
      const setting = { scope: 'mail', key: 'smtp.password', value: 'hunter2' };
      const rows = await collectRows(async () => {
        await settings.insert(setting);
        await settings.createQueryBuilder().insert().values(setting).orIgnore().execute();
        await settings.save({ ...setting, value: 'hunter3' });
      });

      expect(rows).toMatchObject(times(2, () => ({ resourceId: '{"key":"smtp.password","scope":"mail"}' })));
      expect(rows[1].changes).toEqual({
        from: { value: '[REDACTED]' },
        to: { value: '[REDACTED]' },
        changedFields: ['value'],
      });
      const later = await collectRows(async () => {
        await settings.update({ key: setting.key }, { value: 'hunter4' });
        await source.manager.save(Session, { token: 'hunter5' });
      });
      expect(later.map((row) => row.resourceId)).toEqual(['*', '***']);
      expect(JSON.stringify([rows, later])).not.toContain('hunter');
    });

    test('shows values as the database has them, and no value fails a write', async () => {
      const id = Buffer.from([1, 255]);
      const save = (fields) => source.manager.save(Document, { id, ...fields });
      const deep = '['.repeat(70) + ']'.repeat(70);
      const rows = await collectRows(async () => {
        await save({ digest: Buffer.from('aa'), sealed: 'abc', origin: 'scan' });
        await save({ digest: Buffer.from('bb') });
        await save({ origin: 'never written' });
        for (const body of [['x'.repeat(9_000_000)], JSON.parse(deep), { text: deep }, { ['k'.repeat(70_000)]: 1 }])
          await save({ body });
      });

      const omitted = { changes: { to: { body: { _omitted: expect.any(String) } } } };
      expect(rows).toMatchObject([
        { resourceId: '01ff', changes: { to: { sealed: 'cba', digest: { _binary: true, bytes: 2 } } } },
        { changes: { changedFields: ['digest'] } },
        ...[omitted, omitted, omitted, omitted],
      ]);
    });

    test("names a row that is changed through its parent's list, and no row that an insert skipped", async () => {
      const { manager } = source;
      const { members } = await manager.save(Team, { id: 1, members: [{ name: 'a' }] });
      const rows = await collectRows(async () => {
        await manager.save(Team, { id: 2, members });
        await manager
          .createQueryBuilder()
          .insert()
          .into(Member)
          .values([{ name: 'a' }, { name: 'b' }])
          .orIgnore()
          .execute();
        await manager.save(Team, { id: 2, members: [] });
      });

      expect(rows).toMatchObject([
        { eventType: 'members.updated', resourceId: String(members[0].id) },
        { eventType: 'members.created', resourceId: '*', changes: null },
        { eventType: 'members.deleted', resourceId: String(members[0].id) },
      ]);
    });

    test('gives each entity of a large save its row', async () => {
      const rows = await collectRows(() => employees.save(times(300, () => ({ title: 'x'.repeat(5000) }))));

      expect(new Set(rows.map((row) => row.resourceId)).size).toBe(300);
    });
  },
);

describe.skipIf(lacks('kafka', 'postgres'))('AuditSubscriber', () => {
  test('keys a Kafka message by its entity, and reports one that fails without failing the write', async () => {
    await using database = await outboxBus();
    await using bus = await kafkaBus();
    await using source = await open(database.url);
    const [sent, failed] = [[], []];
    const kafka = {
      send: (record) => {
        sent.push(...record.messages);
        return bus.producer.send(record);
      },
    };
    const subscriber = AuditSubscriber.attach(source, {
      kafka,
      topic: bus.address,
      onError: (_, message) => failed.push(JSON.parse(message)),
    });
    await source.manager.save(Employee, { title: 'Teacher' });
    await subscriber.flush();
    await bus.producer.disconnect();
    await source.manager.save(Employee, { title: 'Cook' });
    await subscriber.flush();

    expect(sent.map(({ key }) => key)).toEqual(['1', '2']);
    expect(failed).toMatchObject([
      { id: expect.any(String), data: { entityId: '2', operation: 'INSERT', userId: null } },
    ]);
    expect(await source.manager.count(Employee)).toBe(2);
  });

  test("doesn't keep a write waiting for Kafka", async () => {
    await using database = await outboxBus();
    await using bus = await kafkaBus();
    await using source = await open(database.url);
    const back = Promise.withResolvers();
    const kafka = { send: (record) => back.promise.then(() => bus.producer.send(record)) };
    const subscriber = AuditSubscriber.attach(source, { kafka, topic: bus.address, timeoutMs: 600_000 });
    for (const title of ['Teacher', 'Cook', 'Head']) await source.manager.save(Employee, { title });

    expect(await bus.unsettled()).toBe(0);
    back.resolve();
    await subscriber.flush();
    expect(await bus.unsettled()).toBe(3);
  });

  test('fails a write if the outbox insert fails, and refuses a misspelt field or a second subscriber', async () => {
    @Auditable({ sensitive: ['pasword'] })
    @Entity()
    class Account {
      @PrimaryColumn('int') id;
    }
    await using database = await outboxBus();
    await using misspelt = await open(database.url, [Account]);
    await using source = await open(database.url);
    AuditSubscriber.attach(source);
    await database.sql`DROP TABLE audit_outbox`;

    expect(() => AuditSubscriber.attach(misspelt)).toThrow('@Auditable on Account has "pasword" in sensitive');
    expect(() => AuditSubscriber.attach(source)).toThrow('already');
    await expect(source.manager.save(Employee, { title: 'Cook' })).rejects.toThrow('audit_outbox');
    expect(await source.manager.count(Employee)).toBe(0);
  });

  test('in a Nest application, shares the user and the data source with a bare AuditModule.forRoot()', async () => {
    await using database = await outboxBus();
    await using source = await open(database.url);
    AuditSubscriber.attach(source);

    @Controller()
    class Hiring {
      @Inject(AuditOutboxRepository) outbox;

      @Post('employees')
      hire(@Body() body) {
        return source.transaction(async (manager) => {
          await manager.save(Employee, body);
          await this.outbox.append({ eventType: 'contract.signed' }, manager);
        });
      }
    }
    const create = (providers) => {
      @Module({ imports: [AuditModule.forRoot()], controllers: [Hiring], providers })
      class Application {}
      return NestFactory.create(Application, { logger: false, abortOnError: false, forceCloseConnections: true });
    };
    await expect((await create([])).init()).rejects.toThrow('AuditModule needs the option outbox');
    await using cleanUp = new AsyncDisposableStack();
    const app = cleanUp.adopt(await create([{ provide: DataSource, useValue: source }]), (made) => made.close());
    app.use((request, _, next) => {
      request.user = { id: 18 };
      next();
    });
    await app.listen(0, '127.0.0.1');
    await fetch(`${await app.getUrl()}/employees`, { method: 'POST', body: new URLSearchParams({ title: 'Cook' }) });
    await app.get(Audit).flush();

    expect(await database.entries()).toMatchObject(
      ['employees.created', 'contract.signed', 'http.post'].map((eventType) => ({
        eventType,
        actorId: '18',
        ip: '127.0.0.1',
      })),
    );
  });
});
