// What travels with the call stack. Hosts see only its context.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ActorType } from '@annals/record';

export type Id = string | number | bigint;

export interface Actor {
  id?: Id | null | undefined;
  type?: ActorType | null | undefined;
  email?: string | null | undefined;
  /** The tenant and vendor that they act for. */
  tenantId?: Id | null | undefined;
  vendorId?: Id | null | undefined;
}

/** Who is acting, and through which request. */
export interface AuditContext {
  /** `null` says that someone acts who hasn't signed in. */
  actor?: Actor | null | undefined;
  /** The origin channel, such as `admin-portal`. */
  source?: string | undefined;
  requestId?: string | undefined;
  ip?: string | undefined;
  userAgent?: string | undefined;
  method?: string | undefined;
  route?: string | undefined;
  path?: string | undefined;
}

/** Where a request hears of its domain events. */
export interface Journal {
  /** The write resolves to whether it worked. */
  written(write: Promise<boolean>): void;
  writtenInTransaction(): void;
}

export interface HeldEntry {
  table: string;
  text: string;
}

export interface Scope {
  /** Read at each event, since a request's actor is known only once it has been authenticated. */
  context(): AuditContext;
  journal?: Journal | undefined;
  /** The entries that wait for the end of `withinTransaction`, each with the table that it goes to. */
  held?: { entries: HeldEntry[]; isOpen: boolean } | undefined;
}

const OUTSIDE: Scope = { context: () => ({}) };
const scopes = new AsyncLocalStorage<Scope>();

export const currentScope = (): Scope => scopes.getStore() ?? OUTSIDE;

export const inScope = <T>(scope: Scope, work: () => T): T => scopes.run(scope, work);
