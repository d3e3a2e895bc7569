import { audi, cloudEvent, entityAudited, native } from '@annals/testkit/messages';
import { describe, expect, test } from 'vitest';
import { decodeRows } from './rows.fixture.ts';

const decodeChangedFields = (format, message) => decodeRows(format, message)[0].changes.changedFields;

describe('changedFields', () => {
  test.each([
    ['a whole row', { a: 1, b: { x: 1, y: [2] } }, { a: 2, b: { y: [2], x: 1 } }, ['a']],
    ['a secret that did not change', { a: 1, password: 'x' }, { a: 2, password: 'x' }, ['a']],
    ['a secret that changed', { a: 1, password: 'x' }, { a: 1, password: 'y' }, ['password']],
    ['a secret inside a value', { dsn: 'redis://:x@a' }, { dsn: 'redis://:y@a' }, ['dsn']],
    ['values of another type', { a: 1, b: null }, { a: '1', b: false }, ['a', 'b']],
    ['a diff with a masked value', { a: 1, salary: '***' }, { a: 2, salary: '***' }, ['a', 'salary']],
    ['stars that are not a mask', { a: 1, note: '***Note***' }, { a: 2, note: '***Note***' }, ['a']],
    ['a whole row with a masked value', { a: 1, b: 1, salary: '***' }, { a: 2, b: 1, salary: '***' }, ['a']],
    ['no change', { a: 1 }, { a: 1 }, undefined],
  ])('lists the right fields for %s', (_, oldValues, newValues, expected) => {
    expect(decodeChangedFields('entity-audited', entityAudited({ oldValues, newValues }))).toEqual(expected);
    expect(decodeChangedFields('native', native({ changes: { from: oldValues, to: newValues } }))).toEqual(expected);
  });

  test('compares the pairs in a payload before they are redacted', () => {
    const data = { previousPin: 1234, newPin: 1234, previousToken: 'a', newToken: 'b', previousRole: 'x', role: 'x' };
    expect(decodeChangedFields('cloudevents', cloudEvent({ data }))).toEqual(['token']);
    expect(decodeChangedFields('native', native({ payload: data }))).toEqual(['token']);
  });

  test("keeps the publisher's list, except for a field that is visibly unchanged", () => {
    const changes = { from: { a: 1, pin: '***' }, to: { a: 1, pin: '***' }, changedFields: ['a', 'pin', 'z'] };
    expect(decodeChangedFields('native', native({ changes }))).toEqual(['pin', 'z']);
  });

  test('leaves out a field that was changed and changed back, and keeps a field that came without values', () => {
    const entities = [
      { id: '1', changes: [{ field: 'a', old: 'x', new: 'y' }, { field: 'b' }] },
      { id: '1', changes: [{ field: 'a', old: 'y', new: 'x' }] },
    ];
    expect(decodeChangedFields('audi', audi({ entities }))).toEqual(['b']);
  });
});

describe('a value is redacted if a secret is named by', () => {
  const steps = [{ field: 'value', old: 'hunter1', new: 'hunter2' }];
  const values = { oldValues: { value: 'hunter1' }, newValues: { value: 'hunter2' } };
  const payload = { previousValue: 'hunter1', newValue: 'hunter2' };

  test.each([
    ["the entity's id", 'entity-audited', entityAudited({ entityId: 'smtp.password', ...values })],
    ["the table's name", 'entity-audited', entityAudited({ entityName: 'webhook_secrets', ...values })],
    ["a bulk entity's id", 'audi', audi({ entities: [{ id: 'API_KEY', changes: steps }], details: payload })],
    [
      "an entity's context",
      'audi',
      audi({ entities: [{ id: '1', context: { settingName: 'apiKey' }, changes: steps }] }),
    ],
    [
      "the event's context",
      'native',
      native({ context: { key: 'apiKey' }, entities: [{ id: 1, changes: steps }], payload }),
    ],
    ['the resourceId', 'native', native({ resourceId: 'smtp/password', payload, context: { value: 'hunter3' } })],
    ['the payload', 'native', native({ payload: { setting: 'smtp.password' }, changes: steps })],
    ["a CloudEvent's subject", 'cloudevents', cloudEvent({ subject: 'settings/smtp.password', data: payload })],
  ])('%s', (_, format, message) => {
    const rows = decodeRows(format, message);
    expect(rows[0].changes).toEqual({
      from: { value: '[REDACTED]' },
      to: { value: '[REDACTED]' },
      changedFields: ['value'],
    });
    expect(JSON.stringify(rows)).not.toContain('hunter');
  });

  test('the id of its own entity, but not by the id of another entity', () => {
    const entities = ['smtp.password', 'smtp.host'].map((id) => ({ id, changes: steps }));
    expect(decodeRows('audi', audi({ entities })).map(({ changes }) => changes.to.value)).toEqual([
      '[REDACTED]',
      'hunter2',
    ]);
  });
});

test('entities whose ids are secrets stay separate rows', () => {
  const rows = decodeRows(
    'native',
    native({ entities: ['a', 'b'].map((letter) => ({ id: `ghp_${letter.repeat(36)}` })) }),
  );
  expect(rows.map(({ resourceId }) => resourceId)).toEqual(['[REDACTED] 1', '[REDACTED] 2']);
  expect(rows[0].id).not.toBe(rows[1].id);
});
