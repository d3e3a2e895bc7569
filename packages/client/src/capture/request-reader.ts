import type { IncomingMessage } from 'node:http';
import { asText, cut, isObject, LIMITS, percentDecode, REDACTED, type Redactor } from '@annals/record';
import proxyAddress from 'proxy-addr';
import { v7 } from 'uuid';
import { rulesOf } from '../outbox/repository.ts';
import type { Actor, AuditContext } from '../scope.ts';
import { toJson } from '../to-json.ts';
import type { Watch } from '../watch.ts';
import { actorTypeOf } from './domain-events.ts';
import { type CaptureOptions, DEFAULT_CHANNELS, IGNORED_PATHS, matches, type OriginChannel } from './options.ts';

const MUTATIONS = ['POST', 'PUT', 'PATCH', 'DELETE'];
const API: OriginChannel = { source: 'api' };

/** What Fastify's and Express's requests have in common. */
export interface HostRequest {
  body?: unknown;
  params?: unknown;
  user?: unknown;
}

export interface Exchange<Request> {
  request: Request;
  raw: IncomingMessage;
  /** The pattern that matched, once one has. */
  route(): string | undefined;
}

/** One request, as the log sees it. */
export interface Reading {
  /** Whether it needs a row, should it emit no event. */
  isAudited: boolean;
  /** Someone who was refused isn't an admin for having knocked at `/admin`. */
  context(wasRefused?: boolean): AuditContext;
  payload(): unknown;
  /** Keeps the actor and the body as they are now, since a handler may sign out, or save and so change its body. */
  freeze(): void;
}

function userOf({ user }: HostRequest): Actor | null {
  if (!isObject(user)) return null;
  const id =
    typeof user.id === 'object' || typeof user.id === 'bigint' ? user.id?.toString() : asText(user.id ?? user.sub);
  return { id, email: asText(user.email), type: actorTypeOf(user.type) ?? actorTypeOf(user.role) };
}

/** Only a parsed body has keys to redact by. It is wrapped, or a sender could name the actor with an `actorId` in it. */
function payloadOf(body: unknown): unknown {
  if (body === undefined || body === null) return null;
  const isParsed = typeof body === 'object' && !('pipe' in body && typeof body.pipe === 'function');
  return { body: isParsed ? body : { _omitted: "It isn't a JSON object or a form" } };
}

/** A body that can't be copied is read again for its row, which then says why. */
function copyOf(payload: unknown): unknown {
  try {
    return toJson(payload);
  } catch {
    return undefined;
  }
}

export class RequestReader<Request extends HostRequest> {
  readonly #options: CaptureOptions<Request>;
  readonly #prefix: () => string;
  readonly #watch: Watch;
  readonly #redactor: Redactor;
  readonly #isTrusted: (address: string, hop: number) => boolean;
  readonly #channels: [string, OriginChannel][];

  constructor(options: CaptureOptions<Request>, prefix: () => string, watch: Watch) {
    this.#prefix = prefix;
    this.#options = options;
    this.#watch = watch;
    this.#redactor = rulesOf(options).redactor;
    this.#isTrusted = proxyAddress.compile([...(options.trustedProxies ?? [])]);
    this.#channels = Object.entries(options.channels ?? DEFAULT_CHANNELS);
  }

  read({ request, raw, route: routeOf }: Exchange<Request>): Reading {
    const { actor: actorOf = userOf, requestId: requestIdOf } = this.#options;
    // Routers rewrite the URL, and a closed socket has no address.
    const { method = '', url = '' } = raw;
    const [pathname = ''] = url.split(/[?#]/, 1);
    const ip = raw.socket.remoteAddress && proxyAddress(raw, this.#isTrusted);
    const isAudited = MUTATIONS.includes(method) && !this.#isIgnored(pathname);
    const currentActor = (): Actor | undefined => {
      const actor = this.#ask('the actor', () => actorOf(request));
      // Read by name, since they may be getters.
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
        frozen ??= { actor: undefined, payload: copyOf(payloadOf(request.body)) };
        // Nest's guards run inside Fastify's handler, so this comes twice.
        frozen.actor ??= currentActor();
      },
      payload: () => frozen?.payload ?? payloadOf(request.body),
      context: (wasRefused) => {
        const route = routeOf();
        const channel = this.#channelOf(route) ?? this.#channelOf(pathname) ?? API;
        const actor = frozen?.actor ?? currentActor();
        requestId ??= cut(
          `${this.#ask('the request id', () => requestIdOf?.(request)) || v7()}`,
          LIMITS.nameCharacters,
        );
        return {
          actor: actor ? { ...actor, type: actor.type ?? ((!wasRefused && channel.actorType) || 'user') } : null,
          source: channel.source,
          userAgent: raw.headers['user-agent'],
          path: this.#withoutSecrets(pathname, request.params) + url.slice(pathname.length),
          ...{ requestId, ip, method, route },
        };
      },
    };
  }

  #channelOf(path: string | undefined): OriginChannel | undefined {
    return path === undefined ? undefined : this.#channels.find(([pattern]) => this.#matches(pattern, path))?.[1];
  }

  #matches(pattern: string, path: string): boolean {
    return matches(pattern, path) || matches(this.#prefix() + pattern, path);
  }

  /** What lies behind a wildcard may resolve `..` itself, so both readings of the path must be on the list. */
  #isIgnored(pathname: string): boolean {
    const patterns = this.#options.ignorePaths ?? IGNORED_PATHS;
    const isListed = (path = ''): boolean => patterns.some((pattern) => this.#matches(pattern, path));
    return isListed(pathname) && isListed(URL.parse(pathname, 'http://host')?.pathname);
  }

  /** Annals can't know that the last part of `/reset/abc` is the route's `:token`. */
  #withoutSecrets(pathname: string, params: unknown): string {
    const secrets = Object.entries(params ?? {}).flatMap(
      ([name, value]) => (value && this.#redactor.isSecret(name, `${value}`) && value) || [],
    );
    if (secrets.length === 0) return pathname;
    const parts = secrets.flatMap((secret) => `${secret}`.split('/')).filter(Boolean);
    return pathname.replace(/[^/]+/g, (segment) =>
      parts.some((part) => percentDecode(segment).includes(part)) ? REDACTED : segment,
    );
  }

  /** A row that lacks something is better than none. */
  #ask<T>(what: string, question: () => T): T | undefined {
    try {
      const answer = question();
      if (!(answer instanceof Promise)) return answer;
      answer.catch(() => {});
      throw new TypeError('its function must not be async');
    } catch (error) {
      this.#watch.report(what, error);
      return undefined;
    }
  }
}
