import {
  Annals,
  audi,
  cloudEvent,
  freshStores,
  lacks,
  minutesAgo,
  native,
  PROJECT,
  TEAM,
  TOKEN,
  times,
  USER,
  uuidV7,
} from '@annals/testkit';
import { LokaliseApiV1 } from '@lokalise/node-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

/** What OCSF 1.8.0 requires of every event, and of each class, outside its profiles. */
const REQUIRED = [
  'activity_id',
  'category_uid',
  'class_uid',
  'severity_id',
  'time',
  'type_uid',
  'metadata.version',
  'metadata.product.name',
];
const REQUIRED_BY_CLASS = {
  3001: ['user.uid'],
  3004: ['entity'],
  3005: ['user.uid', 'privileges.0'],
  3006: ['group.uid'],
  6003: ['actor.user', 'api.operation', 'src_endpoint'],
};

describe.skipIf(lacks('clickhouse', 'postgres'))('OCSF', () => {
  const cleanUp = new AsyncDisposableStack();
  let annals;
  beforeAll(async () => {
    annals = cleanUp.use(await Annals.ready(cleanUp.use(await freshStores()).env));
  });
  afterAll(() => cleanUp.disposeAsync());

  async function ingestAndReadEvent(format, message, query) {
    expect((await annals.post(`/v1/ingest/${format}`, message)).status).toBe(200);
    return (await annals.request(`/v1/audit-logs?${query}`)).body.data[0];
  }

  test.each([
    ['iam.user.created', { userId: 'u1' }, 300101],
    ['iam.user.suspended', { userId: 'u1' }, 300105],
    ['iam.service_account.revoked', { id: 's1' }, 300105],
    ['iam.user.deactivated', {}, 300411],
    ['iam.user.updated', { userId: 'u1' }, 300403],
    ['access_policy.assignment.created', { userId: 'u1', roleId: 'nurse' }, 300501],
    ['access_policy.assignment.removed', { userId: 'u1', roleId: 'nurse' }, 300502],
    ['access_policy.role.created', { roleId: 'nurse' }, 300401],
    ['hierarchy.membership.assigned', { userId: 'u1', nodeId: 'ward' }, 300603],
    ['directory.group.deleted', { groupId: 'g1' }, 300605],
    ['clinical.patient_record.read', { patientId: 'p1' }, 300402],
    ['licensing.license.expired', null, 300499],
    ['http.post', {}, 600301],
  ])('%s with %j is of type %i, and has what its class requires', async (type, data, typeUid) => {
    const event = await ingestAndReadEvent(
      'cloudevents',
      cloudEvent({ id: type, type, tenantid: type, actorid: undefined, data }),
      `team_id=${type}`,
    );
    const classUid = Math.floor(typeUid / 100);
    expect(event).toMatchObject({
      type_uid: typeUid,
      class_uid: classUid,
      activity_id: typeUid % 100,
      category_uid: Math.floor(classUid / 1000),
    });
    for (const path of [...REQUIRED, ...REQUIRED_BY_CLASS[classUid]]) expect(event).toHaveProperty(path);
    if (event.entity) expect(event.entity.uid ?? event.entity.name).toBeTypeOf('string');
  });

  test('an update has its before and after, and the rest is under unmapped', async () => {
    const message = audi({
      operationId: uuidV7(9),
      event: { group: 'project', type: 'keys.updated', schemaVersion: 1 },
      initiator: {
        type: 'USER',
        uuid: USER,
        metadata: { web: { remoteAddress: '192.0.2.1', userAgent: 'curl', url: '/keys' } },
      },
      entities: [
        { id: '991', context: { keyName: 'cart.title' }, changes: [{ field: 'text', old: 'Bag', new: 'Cart' }] },
      ],
      details: { via: 'api' },
    });
    const day = minutesAgo(10).slice(0, 10);
    const query = `team_id=${TEAM}&project_id=${PROJECT}&user_id=${USER}&event_type=keys.updated&operation_id=${uuidV7(9)}&entity_type=key&entity_id=991`;
    const entity = { uid: '991', name: 'cart.title', type: 'key' };
    expect(await ingestAndReadEvent('audi', message, `${query}&date_from=${day}&date_to=${day}`)).toMatchObject({
      time: Date.parse(minutesAgo(10)),
      metadata: { version: '1.8.0', event_code: 'keys.updated', correlation_uid: uuidV7(9), tenant_uid: TEAM },
      actor: { user: { uid: USER, type_id: 1 } },
      src_endpoint: { ip: '192.0.2.1' },
      entity: { ...entity, data: { text: 'Bag' } },
      entity_result: { ...entity, data: { text: 'Cart' } },
      unmapped: { projectId: PROJECT, payload: { via: 'api' } },
    });
  });

  test.each([
    ['user.login.failed', {}, 'Failure'],
    ['chart.read', { outcome: 'DENIED' }, 'Failure'],
    ['chart.viewed', {}, 'Success'],
    ['chart.print.requested', {}, 'Unknown'],
  ])('%s with %j has the status %s', async (eventType, payload, status) => {
    const entry = native({ eventId: eventType, eventType, payload });
    expect((await ingestAndReadEvent('native', entry, `event_type=${eventType}`)).status).toBe(status);
  });

  test('a refused request is API activity that failed', async () => {
    const entry = native({
      eventType: 'http.delete',
      method: 'DELETE',
      route: '/orders/:id',
      path: '/orders/7',
      statusCode: 403,
    });
    expect(await ingestAndReadEvent('native', entry, 'event_type=http.delete')).toMatchObject({
      type_uid: 600304,
      status_id: 2,
      api: { operation: 'DELETE /orders/:id' },
      http_request: { http_method: 'DELETE', url: { url_string: '/orders/7' } },
      http_response: { code: 403 },
    });
  });

  test("Lokalise's client lists and pages it", async () => {
    await annals.post(
      '/v1/ingest/native',
      times(5, (eventId) => native({ eventId, eventType: 'paged' })),
    );
    const logs = new LokaliseApiV1({ apiKey: TOKEN, host: annals.url }).auditLogs();
    const pages = [await logs.list({ event_type: 'paged', limit: 2 })];
    while (pages.at(-1).has_more)
      pages.push(await logs.list({ event_type: 'paged', limit: 2, cursor: pages.at(-1).next_cursor }));
    expect(pages.map(({ items }) => items.map((event) => event.metadata.original_event_uid).join(''))).toEqual([
      '43',
      '21',
      '0',
    ]);
  });
});
