import { cloudEvent, minutesAgo } from '@annals/testkit/messages';
import { describe, expect, test } from 'vitest';
import { normalise } from '../normalise.ts';
import { refusalOf, rowsOf } from '../rows.fixture.ts';
import { BUILT_IN_RULES, createRules } from '../rules.ts';

const rowOf = (fields, envelope = {}, rules = BUILT_IN_RULES) =>
  rowsOf('cloudevents', cloudEvent(fields), envelope, rules)[0];

const CATALOGUE = `USER_CREATED USER_UPDATED USER_SUSPENDED USER_REACTIVATED USER_DEACTIVATED PROVIDER_PROFILE_UPDATED
  PROVIDER_NODE_ASSIGNED PROVIDER_NODE_REMOVED SERVICE_ACCOUNT_CREATED SERVICE_ACCOUNT_REVOKED TENANT_CREATED
  TENANT_ACTIVATED TENANT_SUSPENDED TENANT_REACTIVATED TENANT_TERMINATED TENANT_CONFIG_CHANGED SUBSCRIPTION_UPDATED
  SUBSCRIPTION_EXPIRED NODE_CREATED NODE_UPDATED NODE_DEACTIVATED EDGE_CREATED EDGE_REMOVED MEMBERSHIP_ASSIGNED
  MEMBERSHIP_REMOVED LICENSE_ASSIGNED LICENSE_UPDATED LICENSE_REVOKED LICENSE_EXPIRED ROLE_CREATED ROLE_UPDATED
  ASSIGNMENT_CREATED ASSIGNMENT_REMOVED POLICY_CREATED POLICY_UPDATED PLATFORM_CONFIG_CHANGED FEATURE_FLAG_CREATED
  FEATURE_FLAG_UPDATED FEATURE_FLAG_ARCHIVED FEATURE_CREATED FEATURE_UPDATED ROLE_GRANT_CREATED USER_OVERRIDE_CREATED
  DESIGN_TOKEN_UPDATED PATIENT_RECORD_READ CLINICAL_NOTE_READ LAB_RESULT_READ MEDICATION_READ`.split(/\s+/);

describe('the type', () => {
  test('is each of the 48 catalogue names, whichever separator joins its words', () => {
    expect(CATALOGUE).toHaveLength(48);
    for (const eventType of CATALOGUE) {
      for (const separator of '._-') {
        const type = `com.example.${eventType.toLowerCase().replaceAll('_', separator)}.v12`;
        expect(rowOf({ type })).toMatchObject({ eventType, resource: eventType.toLowerCase().replace(/_[a-z]+$/, '') });
      }
    }
  });

  test.each([
    ['a.tenant.config.changed', 'user.created', 'TENANT_CONFIG_CHANGED', 'tenant_config'],
    ['a.unknown', 'user.created', 'USER_CREATED', 'user'],
    [undefined, 'audit.export.requested.v1', 'BULK_EXPORT', 'export'],
    [undefined, 'iam.superuser.created.v2', 'iam.superuser.created.v2', 'superuser'],
    [undefined, 'Ping', 'Ping', null],
  ])('on subject %s with type %s is %s', (subject, type, eventType, resource) => {
    expect(rowOf({ type }, { subject })).toMatchObject({ eventType, resource });
  });
});

test('a read of a patient record names who, whom and why', () => {
  const data = {
    patientId: 7,
    tenantId: 'south',
    requestedBy: 'dr_1',
    purpose: 'care',
    recipient: 'lab',
    ip: '192.0.2.1:80',
  };
  expect(
    rowOf({ type: 'clinical.patient_record.read', tenantid: undefined, actorid: '', traceparent: 't', data }),
  ).toMatchObject({
    eventId: 'evt_1',
    producer: 'clinic/identity',
    action: 'read',
    tenantId: 'south',
    actorId: 'dr_1',
    actorType: 'user',
    resourceId: '7',
    dataSubjectId: '7',
    purpose: 'care',
    recipient: 'lab',
    ip: '192.0.2.1',
    payload: data,
    metadata: { type: 'clinical.patient_record.read', traceparent: 't' },
  });
});

test.each([
  [{ subject: 'a', data: { labResultId: 'b' } }, 'a'],
  [{ data: { id: 'd', labId: 'c', labResultId: 'b' } }, 'b'],
  [{ data: { id: 'd', labId: 'c' } }, 'c'],
  [{ data: { id: 'd' } }, 'd'],
  [{ data: [1] }, null],
])('%j is about resource %s', (fields, resourceId) => {
  expect(rowOf({ type: 'lab_result.read', ...fields }).resourceId).toBe(resourceId);
});

test('a setting adds places that name the person', () => {
  const rules = createRules({ dataSubjectPaths: ['member.id'] });
  expect(rowOf({ data: { member: { id: 'm1' } } }, {}, rules).dataSubjectId).toBe('m1');
});

test('with no actor, the actor type is unknown', () => {
  expect(rowOf({ actorid: null })).toMatchObject({ actorId: null, actorType: null });
});

test("the broker's time stands in for a missing one", () => {
  expect(rowOf({ time: undefined }, { brokerTime: 5000 }).occurredAt).toBe(5000);
  expect(rowOf({}, { brokerTime: 5000 }).occurredAt).toBe(Date.parse(minutesAgo(10)));
});

test('source, id and tenant make the identity', () => {
  const ids = [{}, { source: 'other' }, { id: 'other' }, { tenantid: 'other' }, { data: 1 }].map(
    (fields) => rowOf(fields).id,
  );
  expect(new Set(ids).size).toBe(4);
  expect(ids[4]).toBe(ids[0]);
});

test('data_base64 is decoded, and redacted, only if it says that it is JSON', () => {
  const fields = { data: undefined, data_base64: btoa('{"pin":1}') };
  expect(rowOf({ ...fields, datacontenttype: 'application/fhir+json; v=4' }).payload).toEqual({ pin: '[REDACTED]' });
  expect(rowOf(fields).payload).toEqual({ base64: fields.data_base64 });
});

describe('binary mode', () => {
  const headers = { 'ce-specversion': '1.0', 'ce-id': 'evt_1', 'ce-source': 'caf%C3%A9', 'ce-type': 'user.created' };

  test('gives the row that structured mode gives', () => {
    const structured = { specversion: '1.0', id: 'evt_1', source: 'café', type: 'user.created', data: { userId: 1 } };
    expect(rowsOf('cloudevents', '{"userId":1}', { headers })).toEqual(rowsOf('cloudevents', structured));
  });

  test.each([
    ['hello', undefined, { base64: btoa('hello') }],
    ['{}', 'text/plain', { base64: btoa('{}') }],
    ['[1]', undefined, [1]],
    ['', 'application/json', null],
  ])('the body %j of type %s gives %j', (body, type, payload) => {
    const envelope = { headers: { ...headers, ...(type && { 'content-type': type }) } };
    expect(rowsOf('cloudevents', body, envelope)[0].payload).toEqual(payload);
  });
});

test('a batch keeps its good events and names its first bad one', () => {
  const body = Buffer.from(JSON.stringify([cloudEvent(), cloudEvent({ id: undefined }), cloudEvent({ id: 'b' }), 5]));
  const { records, rejection } = normalise('cloudevents', { body }, BUILT_IN_RULES);
  expect(records.map(({ facts }) => facts.eventId)).toEqual(['evt_1', 'b']);
  expect(rejection.message).toBe('Event 1 of the batch: id is required (2 events are bad)');
});

test.each([
  [{ specversion: '0.3' }, 'specversion must be "1.0"'],
  [{ id: '' }, 'id must not be empty'],
  [{ source: undefined }, 'source is required'],
  [{ type: 4 }, 'type must be a string'],
  [{ time: '2024-01-01T00:00:00' }, 'time must be an RFC 3339 time'],
  [{ data_base64: 'AAAA' }, 'data_base64 must be absent when data is present'],
])('%j is invalid: %s', (fields, sentence) => {
  expect(refusalOf('cloudevents', cloudEvent(fields))).toContain(`invalid_message: ${sentence}`);
});
