// The API reference at /docs. A tab's errors include every request that goes anywhere but to Annals, and every error in
// the browser's log, such as a request that the Content-Security-Policy blocked.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { native, TOKEN } from '@annals/testkit';
import { describe, expect, test } from 'vitest';
import { isBrowserUnavailable, setUpSite, Tab } from './site.fixture.ts';

/** Starts a reverse proxy that serves `target` under `prefix`, and answers 404 for every other path. */
async function startProxy(target, prefix) {
  const server = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith(`${prefix}/`)) return outgoing.writeHead(404).end();
    const forwarded = request(target + url.slice(prefix.length), { method, headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${prefix}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

describe.skipIf(isBrowserUnavailable)('the API reference', () => {
  const site = setUpSite();

  async function openReference(root, path) {
    const { page } = await site.open('/', { token: null });
    const tab = new Tab(await page.context().newPage(), root);
    await tab.page.goto(root + path);
    await tab.expectText('Download OpenAPI Document');
    return tab;
  }

  /** Sends the page's first route, which is `GET /v1/events`, and returns the part of the page that shows the response. */
  async function listEvents(tab) {
    await tab.page
      .getByRole('textbox', { name: /Bearer Token/ })
      .first()
      .fill(TOKEN);
    await tab.page.getByRole('button', { name: /Test Request.*\/v1\/events\)/ }).click();
    await tab.dialog.getByRole('button', { name: /^Send get request/i }).click();
    const response = tab.dialog.getByRole('region', { name: 'Response' });
    await tab.expectText('200 OK', response);
    return response;
  }

  test('lists every route, and contacts no other origin', async () => {
    const tab = await openReference(site.annals.url, '/docs');
    const { paths } = (await site.annals.request('/openapi.json')).body;
    const sidebar = tab.page.getByRole('complementary', { name: 'Sidebar for Annals' });
    expect((await sidebar.innerText()).split('\n')).toEqual(expect.arrayContaining(Object.keys(paths)));
    expect(tab.errors).toEqual([]);
  });

  test('sends a request with a token and shows the response, without storing the token', async () => {
    await site.store('native', native({ eventId: 'seen-in-the-reference' }));
    const tab = await openReference(site.annals.url, '/docs');
    const response = await listEvents(tab);
    await tab.expectText('seen-in-the-reference', response);
    expect(await tab.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(TOKEN);
    expect(tab.errors).toEqual([]);
  });

  test.each(['/docs', '/docs/'])("works at %s under a proxy's path prefix", async (path) => {
    using proxy = await startProxy(site.annals.url, '/tools/audit');
    const tab = await openReference(proxy.url, path);
    await listEvents(tab);
    expect(tab.errors).toEqual([]);
  });
});
