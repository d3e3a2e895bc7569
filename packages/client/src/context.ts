import { type AuditContext, currentScope, runInScope } from './scope.ts';

export type { Actor, AuditContext, Id } from './scope.ts';

/** Returns the audit context of the running request or job. Outside any request or job, the context is empty. */
export function auditContext(): AuditContext {
  return currentScope().context();
}

/**
 * Runs `work` with these fields added to the current audit context, and returns its result. Everything that `work`
 * starts sees the fields too, through any depth of calls, awaits and timers. A field that you give replaces the current
 * one whole.
 *
 * @example
 * await withAuditContext({ actor: { id: job.requestedBy }, source: 'import' }, () => run(job));
 */
export function withAuditContext<T>(fields: AuditContext, work: () => T): T {
  const outer = currentScope();
  return runInScope({ ...outer, context: () => ({ ...outer.context(), ...fields }) }, work);
}

/**
 * Runs `work` with an empty audit context. Use it when a request starts something that doesn't belong to the request,
 * such as a shared timer or a consumer. Otherwise that work would go on being recorded under the request's actor.
 */
export function withoutAuditContext<T>(work: () => T): T {
  return runInScope({ context: () => ({}) }, work);
}
