// The state that follows a request or job through its async calls. The application sees only the `AuditContext` in it.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ActorType } from '@annals/record';

/** An id of any kind. Annals stores it as text. */
export type Id = string | number | bigint;

/** The person or service that is acting. */
export interface Actor {
  id?: Id | null | undefined;
  type?: ActorType | null | undefined;
  email?: string | null | undefined;
  /** The tenant that the actor acts for. */
  tenantId?: Id | null | undefined;
  /** The vendor that the actor acts for. */
  vendorId?: Id | null | undefined;
}

/** Says who is acting, and through which request. The kit copies these fields into each event that it writes. */
export interface AuditContext {
  /** Who is acting. `null` means someone who hasn't signed in, and the event's actor is then `anonymous`. */
  actor?: Actor | null | undefined;
  /** The part of your product that the actor used, such as `admin-portal`. */
  source?: string | undefined;
  /** An id that all events of one request share. */
  requestId?: string | undefined;
  /** The client's IP address. */
  ip?: string | undefined;
  userAgent?: string | undefined;
  /** The HTTP method, such as `PATCH`. */
  method?: string | undefined;
  /** The pattern of the route that matched, such as `/orders/:id`. */
  route?: string | undefined;
  /** The path that was requested, with its query, such as `/orders/7?notify=1`. */
  path?: string | undefined;
}

/** Tells a request that its domain events are being written, so that it can decide whether it needs an `http.*` row. */
export interface EventWriteObserver {
  /** Called when the write of an event begins. `write` resolves to whether it succeeded. */
  onWrite(write: Promise<boolean>): void;
  /** Called once events have been written in a transaction, which may still roll back. */
  onWriteInTransaction(): void;
}

export interface BufferedEntry {
  table: string;
  text: string;
}

export interface AuditScope {
  /** This is a function, called for each event, because a request's actor is known only after authentication. */
  context(): AuditContext;
  observer?: EventWriteObserver | undefined;
  /** Inside `withinTransaction`, entries wait here until the work ends, each with the table that it goes to. */
  transaction?: { entries: BufferedEntry[]; isOpen: boolean } | undefined;
}

const EMPTY_SCOPE: AuditScope = { context: () => ({}) };
const scopes = new AsyncLocalStorage<AuditScope>();

export const currentScope = (): AuditScope => scopes.getStore() ?? EMPTY_SCOPE;

export const runInScope = <T>(scope: AuditScope, work: () => T): T => scopes.run(scope, work);
