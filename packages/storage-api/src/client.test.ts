import { createServer, listen } from '@annals/http';
import { createContext, readSettings } from '@annals/runtime';
import { expect, test } from 'vitest';
import { RemoteStorage } from './client.ts';
import { ROUTES } from './wire.ts';

test('a redirect is an outage, and what was meant for storage goes nowhere else', async () => {
  const context = createContext(readSettings({ ANNALS_PORT: '0' }));
  await using server = createServer(context);
  const strayed = [];
  server.post(ROUTES.quarantine, (_, reply) => reply.redirect('/elsewhere', 307));
  server.post('/elsewhere', async ({ body }) => strayed.push(body) > 0);

  const storage = new RemoteStorage(await listen(server, context), 'inside');
  await expect(storage.quarantine([])).rejects.toThrow('Storage answered 307');
  expect(strayed).toEqual([]);
});
