import { expect, test } from 'vitest';
import { buildState, KEY } from '../ledger.fixture.ts';
import { decryptErasureRequest, encryptErasureRequest, UnrunnableJob } from './erasure-job.ts';

const VERIFIED = { state: buildState(), key: KEY };
const REQUEST = { id: 'job', person: { ids: ['ada'], tenantId: null } };
const ENCRYPTED = encryptErasureRequest(VERIFIED, REQUEST);

test('an erasure job reads the request that was encrypted for it', () => {
  expect(decryptErasureRequest(VERIFIED, { id: 'job', request: ENCRYPTED })).toEqual(REQUEST);
});

test.for([
  ['was copied from another job', { id: 'other', request: ENCRYPTED }],
  ['is not encrypted', { id: 'job', request: JSON.stringify(REQUEST) }],
  ['is missing', { id: 'job', request: null }],
])('an erasure job fails for good if its request %s', ([, job]) => {
  expect(() => decryptErasureRequest(VERIFIED, job)).toThrow(UnrunnableJob);
});
