import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

/** An HTTP load balancer on loopback. `route` gives each request's server, and `edit` may change the SQL in its body. */
export async function balancer(
  route: () => string,
  edit: (body: string) => string = (body) => body,
): Promise<Disposable & { address: string }> {
  const server = createServer(async (incoming, outgoing) => {
    const chunks = await incoming.toArray().catch(() => null);
    if (!chunks) return;
    // Latin-1 gives back every byte of a binary body as it came.
    const body = Buffer.from(edit(Buffer.concat(chunks).toString('latin1')), 'latin1');
    const { 'transfer-encoding': _, ...headers } = incoming.headers;
    const options = { method: incoming.method, headers: { ...headers, 'content-length': body.length }, agent: false };
    request(route() + incoming.url, options, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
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
