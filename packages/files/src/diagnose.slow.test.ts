import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { annalsCommand, awsStandIn, s3Error, unique } from '@annals/testkit';
import { expect, test } from 'vitest';

test.for([
  ['nothing', { level: 'ok' }, 0],
  ['PUT', { level: 'fault', fix: expect.stringContaining('s3:PutObject') }, 0],
  ['GET', { level: 'fault', fix: expect.stringContaining('s3:GetObject') }, 0],
  ['DELETE', { level: 'fault', fix: expect.stringContaining('s3:DeleteObject') }, 1],
])('doctor diagnoses an export bucket that denies %s', async ([denied, finding, objectsLeft]) => {
  const objects = new Map();
  using s3 = await awsStandIn(({ method, url }, body) => {
    const [path] = url.split('?');
    if (method === denied || !path.startsWith('/bucket/exports/')) return s3Error(403, 'AccessDenied');
    if (method === 'PUT') objects.set(path, body);
    if (method === 'DELETE') objects.delete(path);
    return [200, method === 'GET' ? objects.get(path) : ''];
  });
  const { stdout } = await annalsCommand(['doctor', '--json'], {
    ...s3.env,
    ANNALS_EXPORT_URL: 's3://bucket/exports',
    ANNALS_DATA_DIR: join(tmpdir(), unique('annals-test-absent-')),
  });

  const findings = stdout.trim().split('\n').map(JSON.parse);
  expect(findings.filter(({ part }) => part === 'Export bucket')).toMatchObject([finding]);
  expect(objects.size).toBe(objectsLeft);
});
