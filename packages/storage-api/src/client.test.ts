import { createServer, listen } from '@annals/http';
import { createContext, readSettings } from '@annals/runtime';
import { expect, test } from 'vitest';
import { RemoteStorage } from './client.ts';
import { STORAGE_ROUTES } from './wire.ts';

test('a redirect is an outage, and is not followed', async () => {
  const context = createContext(readSettings({ ANNALS_PORT: '0' }));
  await using server = createServer(context);
  const redirectedBodies = [];
  server.post(STORAGE_ROUTES.quarantine, (_, reply) => reply.redirect('/elsewhere', 307));
  server.post('/elsewhere', async ({ body }) => redirectedBodies.push(body) > 0);

  const storage = new RemoteStorage(await listen(server, context), 'inside');
  await expect(storage.quarantine([])).rejects.toThrow('Storage answered 307');
  expect(redirectedBodies).toEqual([]);
});
