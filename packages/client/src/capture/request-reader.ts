import type { IncomingMessage } from 'node:http';
import { asText, isObject, LIMITS, percentDecode, REDACTED, type Redactor, truncateText } from '@annals/record';
import proxyAddress from 'proxy-addr';
import { v7 } from 'uuid';
import type { BackgroundWriter } from '../background-writer.ts';
import { createOutboxRules } from '../outbox/repository.ts';
import type { Actor, AuditContext } from '../scope.ts';
import { toJson } from '../to-json.ts';
import { parseActorType } from './domain-events.ts';
import { type CaptureOptions, DEFAULT_CHANNELS, IGNORED_PATHS, matches, type OriginChannel } from './options.ts';

const MUTATIONS = ['POST', 'PUT', 'PATCH', 'DELETE'];
const API_CHANNEL: OriginChannel = { source: 'api' };

/** What Fastify's and Express's requests have in common. */
export interface HostRequest {
  body?: unknown;
  params?: unknown;
  user?: unknown;
}

export interface IncomingRequest<Request> {
  request: Request;
  raw: IncomingMessage;
  /** Returns the route's pattern, or `undefined` until the router has matched one. */
  route(): string | undefined;
}

/**
 * Gives the context and payload of one request. They are read on demand, because routing, authentication and body
 * parsing all happen after capture first sees the request.
 */
export interface RequestView {
  /** Whether the request needs an `http.*` row if it emits no event. */
  isAudited: boolean;
  /**
   * With `wasRefused`, the actor doesn't get the channel's actor type: being refused at `/admin` doesn't make a user an
   * admin.
   */
  context(wasRefused?: boolean): AuditContext;
  payload(): unknown;
  /** Takes a snapshot of the actor and the body. A handler may sign the user out, or change the body by saving it. */
  freeze(): void;
}

function readRequestUser({ user }: HostRequest): Actor | null {
  if (!isObject(user)) return null;
  const id =
    typeof user.id === 'object' || typeof user.id === 'bigint' ? user.id?.toString() : asText(user.id ?? user.sub);
  return { id, email: asText(user.email), type: parseActorType(user.type) ?? parseActorType(user.role) };
}

/**
 * Makes the payload of an `http.*` row. A body that wasn't parsed is left out, because it has no keys to redact by. The
 * body is nested under `body`, or else a client could name the actor by sending an `actorId`.
 */
function wrapBody(body: unknown): unknown {
  if (body === undefined || body === null) return null;
  const isParsed = typeof body === 'object' && !('pipe' in body && typeof body.pipe === 'function');
  return { body: isParsed ? body : { _omitted: "It isn't a JSON object or a form" } };
}

/**
 * Returns `undefined` if the payload can't be copied. The body is then read again when the row is written, and the row
 * says why it was left out.
 */
function tryCopy(payload: unknown): unknown {
  try {
    return toJson(payload);
  } catch {
    return undefined;
  }
}

export class RequestReader<Request extends HostRequest> {
  readonly #options: CaptureOptions<Request>;
  readonly #prefix: () => string;
  readonly #writer: BackgroundWriter;
  readonly #redactor: Redactor;
  readonly #isTrusted: (address: string, hop: number) => boolean;
  readonly #channels: [string, OriginChannel][];

  constructor(options: CaptureOptions<Request>, prefix: () => string, writer: BackgroundWriter) {
    this.#prefix = prefix;
    this.#options = options;
    this.#writer = writer;
    this.#redactor = createOutboxRules(options).redactor;
    this.#isTrusted = proxyAddress.compile([...(options.trustedProxies ?? [])]);
    this.#channels = Object.entries(options.channels ?? DEFAULT_CHANNELS);
  }

  read({ request, raw, route: findRoute }: IncomingRequest<Request>): RequestView {
    const { actor: findActor = readRequestUser, requestId: findRequestId } = this.#options;
    // These are read at once, because routers rewrite the URL and a closed socket has no address.
    const { method = '', url = '' } = raw;
    const [pathname = ''] = url.split(/[?#]/, 1);
    const ip = raw.socket.remoteAddress && proxyAddress(raw, this.#isTrusted);
    const isAudited = MUTATIONS.includes(method) && !this.#isIgnored(pathname);
    const currentActor = (): Actor | undefined => {
      const actor = this.#callSafely('the actor', () => findActor(request));
      // The fields are copied by name, because a spread would miss a class's getters.
      return actor
        ? { id: actor.id, type: actor.type, email: actor.email, tenantId: actor.tenantId, vendorId: actor.vendorId }
        : undefined;
    };
    let requestId: string | undefined;
    let frozen: { actor: Actor | undefined; payload: unknown } | undefined;

    return {
      isAudited,
      freeze: () => {
        if (!isAudited) return;
        frozen ??= { actor: undefined, payload: tryCopy(wrapBody(request.body)) };
        // On Nest with Fastify, `freeze` is called twice. The guards run inside Fastify's handler, so only the second
        // call may find the actor.
        frozen.actor ??= currentActor();
      },
      payload: () => frozen?.payload ?? wrapBody(request.body),
      context: (wasRefused) => {
        const route = findRoute();
        const channel = this.#findChannel(route) ?? this.#findChannel(pathname) ?? API_CHANNEL;
        const actor = frozen?.actor ?? currentActor();
        requestId ??= truncateText(
          `${this.#callSafely('the request id', () => findRequestId?.(request)) || v7()}`,
          LIMITS.nameCharacters,
        );
        return {
          actor: actor ? { ...actor, type: actor.type ?? ((!wasRefused && channel.actorType) || 'user') } : null,
          source: channel.source,
          userAgent: raw.headers['user-agent'],
          path: this.#redactSecretParameters(pathname, request.params) + url.slice(pathname.length),
          ...{ requestId, ip, method, route },
        };
      },
    };
  }

  #findChannel(path: string | undefined): OriginChannel | undefined {
    return path === undefined ? undefined : this.#channels.find(([pattern]) => this.#matches(pattern, path))?.[1];
  }

  #matches(pattern: string, path: string): boolean {
    return matches(pattern, path) || matches(this.#prefix() + pattern, path);
  }

  /**
   * The handler of a wildcard route may resolve `..` itself. So a path is ignored only if it is on the list both as it
   * was sent and as it resolves.
   */
  #isIgnored(pathname: string): boolean {
    const patterns = this.#options.ignorePaths ?? IGNORED_PATHS;
    const isListed = (path = ''): boolean => patterns.some((pattern) => this.#matches(pattern, path));
    return isListed(pathname) && isListed(URL.parse(pathname, 'http://host')?.pathname);
  }

  /** Redacts secret route parameters here, because Annals can't know that `abc` in `/reset/abc` is a `:token`. */
  #redactSecretParameters(pathname: string, params: unknown): string {
    const secrets = Object.entries(params ?? {}).flatMap(
      ([name, value]) => (value && this.#redactor.isSecret(name, `${value}`) && value) || [],
    );
    if (secrets.length === 0) return pathname;
    const parts = secrets.flatMap((secret) => `${secret}`.split('/')).filter(Boolean);
    return pathname.replace(/[^/]+/g, (segment) =>
      parts.some((part) => percentDecode(segment).includes(part)) ? REDACTED : segment,
    );
  }

  /**
   * Calls one of the application's callbacks. A failure is reported and gives `undefined`, because a row that lacks one
   * field is better than no row.
   */
  #callSafely<T>(what: string, callback: () => T): T | undefined {
    try {
      const result = callback();
      if (!(result instanceof Promise)) return result;
      result.catch(() => {});
      throw new TypeError('its function must not be async');
    } catch (error) {
      this.#writer.report(what, error);
      return undefined;
    }
  }
}
