import { Outage, readSettings } from '@annals/runtime';
import { AWS_ENV, awsStandIn, s3Error } from '@annals/testkit';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { PayloadStores } from './payload-stores.ts';

const OBJECTS = ['in/a', 'in/b', 'in/in/b', 'inside/c', 'outside'];

/** Fetches from the folder `in/` of a bucket in which each object holds its own key. */
async function fetchPayload(id, missing = s3Error(404, 'NoSuchKey')) {
  using s3 = await awsStandIn(({ url }) => {
    const key = new URL(url, 'http://s3').pathname.replace('/bucket/', '');
    if (key === 'in/cold') return s3Error(403, 'InvalidObjectState');
    return OBJECTS.includes(key) ? [200, key] : missing;
  });
  const payloads = await PayloadStores.open(readSettings({ ...s3.env, ANNALS_PAYLOAD_STORES: 's3=s3://bucket/in/' }));
  return String(await payloads.fetch({ id, store: 's3', compressed: false }));
}

describe('an S3 pointer', () => {
  beforeEach(() => {
    for (const [name, value] of Object.entries(AWS_ENV)) vi.stubEnv(name, value);
  });
  afterEach(() => vi.unstubAllEnvs());

  test.for([
    ['relative to the folder', 'a', 'in/a'],
    ['the whole key', 'in/a', 'in/a'],
    ['ambiguous, which is taken as relative', 'in/b', 'in/in/b'],
  ])('is found by an id that is %s', async ([, id, key]) => {
    expect(await fetchPayload(id)).toBe(key);
  });

  test.for(['outside', 'inside/c', 'in/../outside', '/outside', 'in/absent'])(
    'finds nothing by the id %s',
    async (id) => {
      await expect(fetchPayload(id)).rejects.toMatchObject({ reason: 'payload_unavailable' });
    },
  );

  test.for(['cold', 'in/cold'])('to the archived object %s is rejected, and is no outage', async (id) => {
    await expect(fetchPayload(id)).rejects.toMatchObject({
      reason: 'payload_unavailable',
      message: expect.stringContaining('is archived'),
    });
  });

  test('can be fetched by a role that may not list the bucket, but a missing object is then an outage', async () => {
    const denied = s3Error(403, 'AccessDenied');
    expect(await fetchPayload('in/a', denied)).toBe('in/a');
    await expect(fetchPayload('in/absent', denied)).rejects.toBeInstanceOf(Outage);
  });
});
