import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { unescape as decodeUrl } from 'node:querystring';
import { freePort } from '@annals/embedded';

/** Stands between a client and a local server, so that a test can cut or stall the way. */
export class FaultyLink implements AsyncDisposable {
  /** The server's address, with the link's port in the place of its own. */
  readonly address: string;
  readonly port: number;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #openings: Buffer[] = [];
  #state: 'open' | 'stalled' | 'cut' = 'open';
  #held: (() => void)[] = [];
  #trigger: string | null = null;
  #awaited: { text: string; stalls: boolean; resolve(): void } | null = null;
  #mostBytes = Number.POSITIVE_INFINITY;

  static async to(address: string): Promise<FaultyLink> {
    const link = new FaultyLink(address, await freePort());
    await once(link.#server.listen(link.port, '127.0.0.1'), 'listening');
    return link;
  }

  private constructor(address: string, port: number) {
    const target = Number(/127\.0\.0\.1:(\d+)/.exec(address)?.[1]);
    if (!target) throw new Error('A link leads only to a port of 127.0.0.1');
    this.port = port;
    this.address = address.replace(`127.0.0.1:${target}`, `127.0.0.1:${port}`);
    this.#server = createServer({ noDelay: true }, (client) => {
      if (this.#state === 'cut') return void client.on('error', () => {}).resetAndDestroy();
      const upstream = connect({ port: target, host: '127.0.0.1', noDelay: true });
      let triggered = false;
      client.once('data', (chunk) => this.#openings.push(Buffer.from(chunk.slice(0, 1024))));
      client.on('data', (chunk) => {
        this.#notice(String(chunk));
        triggered ||= this.#trigger !== null && chunk.includes(this.#trigger);
      });
      upstream.on('data', () => {
        if ((triggered && this.#trigger !== null) || upstream.bytesRead > this.#mostBytes) this.stall();
      });
      this.#carry(client, upstream);
      this.#carry(upstream, client);
    });
  }

  /** Drops every connection, and each new one. */
  cut(): void {
    this.#state = 'cut';
    this.#held = [];
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Keeps connections open, and lets nothing through. */
  stall(): void {
    this.#state = 'stalled';
  }

  /** Resolves when a request that holds this text, also in its URL, is on its way. */
  passing(text: string): Promise<void> {
    return new Promise((resolve) => {
      this.#awaited = { text, stalls: false, resolve };
    });
  }

  /** The same, but it stalls before that request reaches the server. */
  stallAt(text: string): Promise<void> {
    return new Promise((resolve) => {
      this.#awaited = { text, stalls: true, resolve };
    });
  }

  /** Lets a request that holds this text reach the server, and then stalls. */
  stallAnswerTo(text: string): void {
    this.#trigger = text;
  }

  /** Stalls once the server has sent this much on one connection. */
  stallAnswerPast(bytes: number): void {
    this.#mostBytes = bytes;
  }

  /** How many connections began with a request that holds this text. */
  connectionsThatSent(text: string): number {
    return this.#openings.filter((chunk) => chunk.includes(text)).length;
  }

  mend(): void {
    this.#trigger = null;
    this.#mostBytes = Number.POSITIVE_INFINITY;
    this.#state = 'open';
    for (const pass of this.#held.splice(0)) pass();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.cut();
    await once(this.#server.close(), 'close');
  }

  #notice(request: string): void {
    const awaited = this.#awaited;
    if (!awaited || !decodeUrl(request.replaceAll('+', ' ')).includes(awaited.text)) return;
    this.#awaited = null;
    if (awaited.stalls) this.stall();
    awaited.resolve();
  }

  #carry(from: Socket, to: Socket): void {
    const inTurn = (pass: () => void): void => void (this.#state === 'stalled' ? this.#held.push(pass) : pass());
    this.#sockets.add(from);
    from.on('data', (chunk) => {
      from.pause();
      inTurn(() => to.write(chunk, () => from.resume()));
    });
    from.on('error', () => {});
    from.on('close', () => {
      this.#sockets.delete(from);
      inTurn(() => to.destroySoon());
    });
  }
}
