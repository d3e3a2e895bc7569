import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { annalsCommand } from '@annals/testkit';
import { expect, test } from 'vitest';

test('an import sends a batch again if the very first answer is a 503', async () => {
  const bodies = [];
  await using busy = createServer(async (request, response) => {
    if (bodies.push(await text(request)) > 1) return response.end('{"accepted":1,"rejected":[]}');
    response.writeHead(503, { 'retry-after': 1 }).end('{"detail":"Annals is busy"}');
  });
  await once(busy.listen(0, '127.0.0.1'), 'listening');
  const env = { ANNALS_URL: `http://127.0.0.1:${busy.address().port}`, ANNALS_TOKEN: 'any' };

  expect(await annalsCommand(['import', 'native'], env, '{"eventId":"a"}\n')).toMatchObject({
    code: 0,
    stdout: 'Stored 1 message.\n',
    stderr: expect.stringContaining('Annals is busy'),
  });
  expect(bodies).toEqual(['{"eventId":"a"}\n', '{"eventId":"a"}\n']);
});
