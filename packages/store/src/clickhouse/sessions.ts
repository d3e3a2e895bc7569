// Keeps all statements on one server. Behind a load balancer, two independent servers would each get a part of the log.
//
// A ClickHouse session exists only on the server that opened it, and any other server refuses a statement that names it
// before running it. So each session begins by asking which server it is on, and every statement runs in a session.
import { randomUUID } from 'node:crypto';
import { Outage } from '@annals/runtime';
import { ClickHouseError, type ClickHouseSettings } from '@clickhouse/client';

/** Idle sessions are dropped well before ClickHouse forgets them, which it does after a minute. */
const MAX_IDLE_MS = 30_000;

const LOAD_BALANCER_ADVICE = 'A load balancer must send every request to one server, unless they are a cluster';

/** The parameters that make a request run in a session. */
export interface SessionParameters {
  session_id?: string;
  clickhouse_settings?: ClickHouseSettings;
}

/**
 * A statement that has started in a session. `release` makes the session available again. A session runs one statement
 * at a time, so don't release it after a failure, when the statement may still be running.
 */
export interface StartedStatement<T> {
  result: T;
  release(): void;
}

/** Opens the session, and returns an id that is unique to its server, or `null` if the server has no tables yet. */
export type IdentifyServer = (sessionId: string) => Promise<string | null>;

const isSessionError = (error: unknown): boolean =>
  error instanceof ClickHouseError && (error.type === 'SESSION_NOT_FOUND' || error.type === 'SESSION_IS_LOCKED');

export class SessionPool {
  readonly #identify: IdentifyServer;
  #serverId: string | null = null;
  /** The idle sessions, in the order in which they were released. */
  #idle: { id: string; since: number }[] = [];

  constructor(identify: IdentifyServer) {
    this.#identify = identify;
  }

  /**
   * Sends a request in a session. If the server has forgotten a reused session and `canRepeat` is true, the request is
   * sent once more.
   */
  async start<T>(send: (session: SessionParameters) => Promise<T>, canRepeat: boolean): Promise<StartedStatement<T>> {
    const reused = this.#takeIdle();
    const { id, isReusable } = reused ? { id: reused, isReusable: true } : await this.#open();
    try {
      const result = await send({ session_id: id, clickhouse_settings: { session_check: 1 } });
      return { result, release: () => void (isReusable && this.#idle.push({ id, since: performance.now() })) };
    } catch (error) {
      // The server may have restarted, and then the other sessions are gone too.
      if (isSessionError(error) || !(error instanceof ClickHouseError)) this.#idle = [];
      if (!isSessionError(error)) throw error;
      if (reused && canRepeat) return this.start(send, false);
      throw new Outage(`Another ClickHouse server answered, or ClickHouse has just restarted. ${LOAD_BALANCER_ADVICE}`);
    }
  }

  #takeIdle(): string | undefined {
    const now = performance.now();
    this.#idle = this.#idle.filter(({ since }) => now - since < MAX_IDLE_MS);
    return this.#idle.shift()?.id;
  }

  async #open(): Promise<{ id: string; isReusable: boolean }> {
    const id = randomUUID();
    const serverId = await this.#identify(id);
    this.#serverId ??= serverId;
    if (serverId === this.#serverId) return { id, isReusable: serverId !== null };
    const otherCause = serverId === null ? 'has lost its database' : 'has new tables, and Annals needs a restart';
    throw new Outage(`Another ClickHouse server answered, or ClickHouse ${otherCause}. ${LOAD_BALANCER_ADVICE}`);
  }
}
