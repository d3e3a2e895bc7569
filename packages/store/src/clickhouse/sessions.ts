// Keeps all statements on one server. Behind a load balancer, two independent servers would each get a part of the log.
//
// A ClickHouse session exists only on the server that opened it, and any other server refuses a statement that names it
// before running it. So each session begins by asking which server it is on, and every statement runs in a session.
import { randomUUID } from 'node:crypto';
import { Outage } from '@annals/runtime';
import { ClickHouseError, type ClickHouseSettings } from '@clickhouse/client';

/** ClickHouse forgets an idle session after a minute. */
const MAX_IDLE_MS = 30_000;

const ADVICE = 'A load balancer must send every request to one server, unless they are a cluster';

/** What a request must carry to run in a session. */
export interface SessionParameters {
  session_id?: string;
  clickhouse_settings?: ClickHouseSettings;
}

/** A session runs one statement at a time. One that failed is not released, since its statement may still be running. */
export interface Started<T> {
  result: T;
  release(): void;
}

/** Opens the session, and gives what tells its server from others. That is `null` while the server has no tables. */
export type Identify = (sessionId: string) => Promise<string | null>;

const isSessionError = (error: unknown): boolean =>
  error instanceof ClickHouseError && (error.type === 'SESSION_NOT_FOUND' || error.type === 'SESSION_IS_LOCKED');

export class Sessions {
  readonly #identify: Identify;
  #server: string | null = null;
  /** The one that was released first comes first. */
  #idle: { id: string; since: number }[] = [];

  constructor(identify: Identify) {
    this.#identify = identify;
  }

  /** Sends a request in a session. If the server has forgotten that, a request that can be repeated gets a new one. */
  async start<T>(send: (session: SessionParameters) => Promise<T>, canRepeat: boolean): Promise<Started<T>> {
    const reused = this.#takeIdle();
    const { id, isKnown } = reused ? { id: reused, isKnown: true } : await this.#open();
    try {
      const result = await send({ session_id: id, clickhouse_settings: { session_check: 1 } });
      return { result, release: () => void (isKnown && this.#idle.push({ id, since: performance.now() })) };
    } catch (error) {
      // The server may have restarted, and then the other sessions are gone too.
      if (isSessionError(error) || !(error instanceof ClickHouseError)) this.#idle = [];
      if (!isSessionError(error)) throw error;
      if (reused && canRepeat) return this.start(send, false);
      throw new Outage(`Another ClickHouse server answered, or ClickHouse has just restarted. ${ADVICE}`);
    }
  }

  #takeIdle(): string | undefined {
    const now = performance.now();
    this.#idle = this.#idle.filter(({ since }) => now - since < MAX_IDLE_MS);
    return this.#idle.shift()?.id;
  }

  async #open(): Promise<{ id: string; isKnown: boolean }> {
    const id = randomUUID();
    const server = await this.#identify(id);
    this.#server ??= server;
    if (server === this.#server) return { id, isKnown: server !== null };
    const orElse = server === null ? 'has lost its database' : 'has new tables, and Annals needs a restart';
    throw new Outage(`Another ClickHouse server answered, or ClickHouse ${orElse}. ${ADVICE}`);
  }
}
