import {
  Annals,
  audi,
  freshStores,
  lacks,
  minutesAgo,
  PROJECT,
  sqsBus,
  TEAM,
  times,
  USER,
  unique,
} from '@annals/testkit';
import { CreateQueueCommand, ListQueuesCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { describe, expect, test } from 'vitest';
import {
  AUDIT_LOG_COMMAND_QUEUE_NAME,
  AuditLogEventPublisher,
  aiInitiator,
  newAuditEventId,
  systemInitiator,
} from './index.ts';

const BRANCH = '7d0e6a41-93c5-4b2f-8a17-c52e90b4d6f3';
const V7 = expect.stringMatching(/^[\da-f]{8}-[\da-f]{4}-7/);

function createPublisher(bus, config = {}, dependencies = {}) {
  const aws = { region: 'us-east-1', kmsKeyId: '', resourcePrefix: bus.env.AWS_RESOURCE_PREFIX };
  return new AuditLogEventPublisher(
    { sqsClient: bus.sqs, ...dependencies },
    { aws, appEnv: 'development', producedBy: 'glossary', isTest: true, ...config },
  );
}

describe.skipIf(lacks('sqs', 'clickhouse', 'postgres'))('AuditLogEventPublisher', () => {
  test('an event of each kind becomes the expected rows', async () => {
    await using stores = await freshStores();
    await using bus = await sqsBus();
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    const publisher = createPublisher(bus);
    const operationId = newAuditEventId();
    const person = (web = null) => ({ type: 'USER', uuid: USER, metadata: { web } });
    const publish = (group, type, initiator, entityType, entities, more = {}) =>
      publisher.publishAuditEvent({
        ...{ auditEventId: newAuditEventId(), occurredAt: minutesAgo(1), event: { group, type, schemaVersion: 1 } },
        team: group === 'user' ? null : { uuid: TEAM },
        project: group === 'project' ? { uuid: PROJECT, branch: null } : null,
        ...{ initiator, entityType, entities, ...more },
      });

    const web = { remoteAddress: '192.0.2.9', userAgent: 'Tester', url: '/terms?purge=1' };
    const terms = ['cart', 'till\uffff'].map((termName, at) => ({ id: `${at}`, context: { termName } }));
    await publish('project', 'terms.deleted', person(web), 'term', terms, { operationId, details: { via: 'api' } });
    await publish('project', 'terms.purge.completed', systemInitiator(), 'project', [{ id: PROJECT }], { operationId });
    await publish('team', 'team.reviewer.added', person(), 'team_member', [{ id: USER, context: { level: 2 } }]);
    await publish('user', 'user.deactivated', systemInitiator(), 'user', [{ id: USER }]);
    const changes = [
      { field: 'seats', old: 5, new: 8 },
      { field: 'public', old: true, new: false },
      { field: 'motto', new: 'Onward' },
    ];
    await publish('team', 'team.changed', person(), 'team', [{ id: TEAM, changes }]);
    const project = { uuid: PROJECT, branch: { uuid: BRANCH, name: 'spring' } };
    await publish(
      'project',
      'definitions.updated',
      aiInitiator(),
      'definition',
      [{ id: '4', changes: changes.slice(2) }],
      { project },
    );

    const rows = Object.groupBy(await annals.untilEvents(7), (row) => row.eventType);
    const deleted = {
      operationId,
      actorId: USER,
      ip: '192.0.2.9',
      path: web.url,
      payload: { via: 'api' },
      entityCount: 2,
    };
    expect(rows['terms.deleted'].map((row) => row.subject).sort()).toEqual(['cart', 'till\uffff']);
    expect(rows).toMatchObject({
      'terms.deleted': [deleted, deleted],
      'terms.purge.completed': [{ operationId, projectId: PROJECT, producer: 'glossary' }],
      'team.reviewer.added': [{ tenantId: TEAM, projectId: null, resource: 'team_member', context: { level: 2 } }],
      'user.deactivated': [{ tenantId: null, actorType: 'system', actorId: '11111111-1111-4111-8111-111111111111' }],
      'team.changed': [
        { changes: { from: { seats: 5, public: true }, to: { seats: 8, public: false, motto: 'Onward' } } },
      ],
      'definitions.updated': [
        { actorType: 'ai', actorId: '22222222-2222-4222-8222-222222222222', metadata: { branch: project.branch } },
      ],
    });
  });

  test('fills in the envelope, takes two overrides, and sends no field that the contract lacks', async () => {
    await using bus = await sqsBus();
    const publisher = createPublisher(bus);
    const { payload } = audi();
    const awaited = publisher.handlerSpy.waitForMessage({ metadata: { correlationId: 'req-4' } }, 'published');
    const first = await publisher.publishAuditEvent({ ...payload, team: { uuid: TEAM, name: 'Private' } });
    const { Messages } = await bus.sqs.send(new ReceiveMessageCommand({ QueueUrl: bus.queueUrl }));
    void publisher.publishAuditEvent(payload, {
      correlationId: 'req-4',
      originatedFrom: 'portal',
      producedBy: 'other',
    });
    await publisher.close();

    const metadata = { schemaVersion: '2', producedBy: 'glossary', originatedFrom: 'glossary', correlationId: V7 };
    expect(JSON.parse(Messages[0].Body)).toEqual({
      id: V7,
      timestamp: first.timestamp,
      type: 'audit_log.event',
      payload,
      metadata,
    });
    expect(await bus.unsettled()).toBe(2);
    expect((await awaited).message.metadata).toEqual({ ...metadata, correlationId: 'req-4', originatedFrom: 'portal' });
    expect(await publisher.handlerSpy.waitForMessageWithId(first.id)).toEqual({
      message: first,
      processingResult: { status: 'published' },
    });
    expect(() => createPublisher(bus, { isTest: false }).handlerSpy).toThrow('isTest');
  });

  test('refuses an invalid event or one over 1 MiB before sending, and sends one of exactly 1 MiB', async () => {
    await using bus = await sqsBus();
    const publisher = createPublisher(bus);
    const publish = (fields) => publisher.publishAuditEvent(audi(fields).payload);

    await expect(publish({ auditEventId: TEAM })).rejects.toThrow('payload.auditEventId must be a UUID v7');
    await expect(publish({ project: null })).rejects.toThrow(
      'payload.project is required when payload.event.group is "project"',
    );
    await expect(publish({ entities: [{ id: 'x'.repeat(37) }] })).rejects.toThrow(
      'payload.entities[0].id must be 1 to 36',
    );
    await expect(publish({ event: { group: 'project', type: 'x'.repeat(1025), schemaVersion: 1 } })).rejects.toThrow(
      'eventType is longer',
    );
    await expect(publish({ entities: times(90_000, (id) => ({ id: `${id}` })) })).rejects.toThrow(
      /1 MiB\. Split its entities/,
    );
    expect(await bus.unsettled()).toBe(0);

    const bytesLeft = 2 ** 20 - JSON.stringify(await publish({ details: { text: '' } })).length;
    await publish({ details: { text: 'x'.repeat(bytesLeft) } });
    await expect(publish({ details: { text: `é${'x'.repeat(bytesLeft - 1)}` } })).rejects.toMatchObject({
      reason: 'too_large',
    });
    expect(await bus.unsettled()).toBe(2);
  });

  test('never creates the queue: it rejects without one, and init waits for it', async () => {
    await using bus = await sqsBus();
    const aws = { resourcePrefix: unique('late') };
    const [reports, waiting] = [[], Promise.withResolvers()];
    const dependencies = {
      errorReporter: { report: (report) => reports.push(report) },
      logger: { warn: waiting.resolve, debug() {} },
    };
    const publisher = createPublisher(bus, { aws, isTest: false }, dependencies);
    const { payload } = audi();

    await expect(publisher.publishAuditEvent(payload)).rejects.toThrow(
      `${aws.resourcePrefix}_audi-audit_log_command: it doesn't exist`,
    );
    await expect(createPublisher(bus, { aws }).init()).rejects.toThrow("doesn't exist");
    expect(reports).toMatchObject([{ context: { auditEventId: payload.auditEventId } }]);
    const initialised = publisher.init();
    await waiting.promise;
    expect(
      (await bus.sqs.send(new ListQueuesCommand({ QueueNamePrefix: aws.resourcePrefix }))).QueueUrls ?? [],
    ).toEqual([]);
    await bus.sqs.send(new CreateQueueCommand({ QueueName: `${aws.resourcePrefix}_${AUDIT_LOG_COMMAND_QUEUE_NAME}` }));
    await initialised;
    await expect(publisher.publishAuditEvent(payload)).resolves.toMatchObject({ payload });
    expect(() => createPublisher(bus, { aws: { resourcePrefix: 'two words' } })).toThrow('aws.resourcePrefix');
  });
});
