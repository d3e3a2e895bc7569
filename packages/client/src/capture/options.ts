import type { ActorType } from '@annals/record';
import type { BackgroundWriteOptions } from '../background-writer.ts';
import type { Database } from '../outbox/database.ts';
import type { OutboxOptions } from '../outbox/repository.ts';
import type { Actor } from '../scope.ts';
import type { Emitter } from './domain-events.ts';

/** Describes the requests to one part of your product, such as the admin portal. */
export interface OriginChannel {
  /** The `source` of these requests' rows, such as `admin-portal`. */
  source: string;
  /** The type to record for a signed-in actor who has no type of their own. Without it, the type is `user`. */
  actorType?: ActorType;
}

export interface CaptureOptions<Request> extends OutboxOptions, BackgroundWriteOptions {
  /**
   * The pool of the database that has the `audit_outbox` table. With `false`, requests still get a context, but nothing
   * is captured.
   */
  outbox: Database | false;
  /** The EventEmitter2 whose events are written to the outbox. */
  events?: Emitter | undefined;
  /**
   * Returns who made the request, or nothing if they haven't signed in. It is called late, so authentication may run
   * after capture's own hooks. It must not be async. By default, the actor is read from `request.user`: its `id` or
   * `sub`, its `email`, and its `type` or `role`.
   */
  actor?(request: Request): Actor | null | undefined;
  /** Returns the request's id, for example from a header. It must not be async. The default is a new UUID v7. */
  requestId?(request: Request): string | undefined;
  /**
   * The proxies whose `x-forwarded-for` header is trusted, as addresses, networks such as `10.0.0.0/8`, or `loopback`.
   * By default, no proxy is trusted.
   */
  trustedProxies?: readonly string[] | undefined;
  /**
   * Maps path patterns, such as `/admin/*`, to a `source` and a default actor type. The first pattern that matches is
   * used, and any other request has the source `api`. This replaces `DEFAULT_CHANNELS`.
   */
  channels?: Readonly<Record<string, OriginChannel>> | undefined;
  /**
   * The paths that get no `http.*` row. A pattern is a whole path, or a prefix and `*`. This replaces `IGNORED_PATHS`.
   */
  ignorePaths?: readonly string[] | undefined;
  /**
   * The events that aren't recorded. A pattern is a whole name, or a prefix and `*`. This replaces `IGNORED_EVENTS`.
   */
  ignoreEvents?: readonly string[] | undefined;
  /** A request body that is larger than this, after redaction, is replaced by a marker. The default is 8,192. */
  maxBodyBytes?: number | undefined;
}

/** The default of the `channels` option. To extend it, spread it into your own. */
export const DEFAULT_CHANNELS: Readonly<Record<string, OriginChannel>> = {
  '/admin/*': { source: 'admin-portal', actorType: 'admin' },
  '/vendor/*': { source: 'vendor-portal', actorType: 'vendor' },
  '/store/*': { source: 'store', actorType: 'customer' },
  '/webhooks/*': { source: 'webhook' },
};

/** The default of the `ignorePaths` option. To extend it, spread it into your own. */
export const IGNORED_PATHS: readonly string[] = ['/admin/audit/*', '/health', '/docs', '/api/auth/get-session'];

/** The default of the `ignoreEvents` option. To extend it, spread it into your own. */
export const IGNORED_EVENTS: readonly string[] = ['search.performed'];

/** A pattern is a whole name, or a prefix and `*`. The pattern `/admin/*` also matches `/admin`. */
export function matches(pattern: string, name: string): boolean {
  return pattern.endsWith('*') ? `${name}/`.startsWith(pattern.slice(0, -1)) : name === pattern;
}
