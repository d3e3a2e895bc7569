import type { ActorType } from '@annals/record';
import type { Database } from '../outbox/database.ts';
import type { OutboxOptions } from '../outbox/repository.ts';
import type { Actor } from '../scope.ts';
import type { WatchOptions } from '../watch.ts';
import type { Emitter } from './domain-events.ts';

/** Where a request comes from, going by its route. */
export interface OriginChannel {
  source: string;
  /** The type of an actor who has none of their own. */
  actorType?: ActorType;
}

export interface CaptureOptions<Request> extends OutboxOptions, WatchOptions {
  /** The pool of the database that has `audit_outbox`. With `false`, requests get a context and nothing is captured. */
  outbox: Database | false;
  /** The EventEmitter2 whose events are mirrored. */
  events?: Emitter | undefined;
  /** Who made the request, or nothing if they haven't signed in. Unless this is set, it is `request.user`. */
  actor?(request: Request): Actor | null | undefined;
  /** A new UUID v7 unless this gives one. */
  requestId?(request: Request): string | undefined;
  /** The addresses and networks whose `x-forwarded-for` is believed, such as `10.0.0.0/8` or `loopback`. None unless set. */
  trustedProxies?: readonly string[] | undefined;
  /** By pattern, in place of `DEFAULT_CHANNELS`. The first that matches counts, and any other route is `api`. */
  channels?: Readonly<Record<string, OriginChannel>> | undefined;
  /** Patterns of paths that get no `http.*` row, in place of `IGNORED_PATHS`. */
  ignorePaths?: readonly string[] | undefined;
  /** Patterns of events that aren't mirrored, in place of `IGNORED_EVENTS`. */
  ignoreEvents?: readonly string[] | undefined;
  /** A request's body that is larger, once redacted, is written as a marker. 8,192 unless set. */
  maxBodyBytes?: number | undefined;
}

export const DEFAULT_CHANNELS: Readonly<Record<string, OriginChannel>> = {
  '/admin/*': { source: 'admin-portal', actorType: 'admin' },
  '/vendor/*': { source: 'vendor-portal', actorType: 'vendor' },
  '/store/*': { source: 'store', actorType: 'customer' },
  '/webhooks/*': { source: 'webhook' },
};
export const IGNORED_PATHS: readonly string[] = ['/admin/audit/*', '/health', '/docs', '/api/auth/get-session'];
export const IGNORED_EVENTS: readonly string[] = ['search.performed'];

/** A pattern is a whole name, or its beginning and `*`. `/admin/*` takes `/admin` too. */
export function matches(pattern: string, name: string): boolean {
  return pattern.endsWith('*') ? `${name}/`.startsWith(pattern.slice(0, -1)) : name === pattern;
}
