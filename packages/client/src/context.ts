import { type AuditContext, currentScope, inScope } from './scope.ts';

export type { Actor, AuditContext, Id } from './scope.ts';

/** The context of the running request or job. Outside both it is empty. */
export function auditContext(): AuditContext {
  return currentScope().context();
}

/** Lays these fields over the current context, for `work` and all that it starts. */
export function withAuditContext<T>(fields: AuditContext, work: () => T): T {
  const outer = currentScope();
  return inScope({ ...outer, context: () => ({ ...outer.context(), ...fields }) }, work);
}

/** For what a request starts but isn't its own, such as a shared timer or a consumer. */
export function withoutAuditContext<T>(work: () => T): T {
  return inScope({ context: () => ({}) }, work);
}
