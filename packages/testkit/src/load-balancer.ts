import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Starts an HTTP load balancer on loopback. `route` picks each request's server, and `edit` may change its body. */
export async function balancer(
  route: () => string,
  edit: (body: string) => string = (body) => body,
): Promise<Disposable & { address: string }> {
  const server = createServer(async (incoming, outgoing) => {
    const chunks = await incoming.toArray().catch(() => null);
    if (!chunks) return;
    // Latin-1 preserves every byte of a binary body.
    const body = Buffer.from(edit(Buffer.concat(chunks).toString('latin1')), 'latin1');
    const { 'transfer-encoding': _, ...headers } = incoming.headers;
    const options = { method: incoming.method, headers: { ...headers, 'content-length': body.length }, agent: false };
    request(route() + incoming.url, options, (response) => {
      response.pipe(outgoing.writeHead(response.statusCode ?? 502, response.headers));
    })
      .on('error', () => outgoing.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
