import type { Scope } from '@annals/runtime';

/** The identity and the permissions of a valid token. */
export interface Caller {
  kind: 'admin' | 'key' | 'jwt';
  /** `admin`, a key's id or a JWT's subject. Audit events about the caller's actions have this id as their actor. */
  id: string;
  name: string | null;
  scopes: readonly Scope[];
  /** The only tenant whose rows the caller may read and write, or `null` for all tenants. */
  tenantId: string | null;
}

/** Identifies a token's caller. Throws a `Problem` if the token is not valid or is past its rate limit. */
export type Authenticate = (token: string) => Promise<Caller>;

/**
 * Names the party whose share of the process's memory and query slots a request uses. The party is the token's tenant.
 * A token that is not bound to a tenant has a share of its own, and another share for each tenant that it filters by,
 * because one such token may serve all the tenants of a product.
 */
export function getFairShareKey({ kind, id, tenantId }: Caller, filteredTenantId: string | null = null): string {
  return JSON.stringify(tenantId ?? [kind, id, filteredTenantId]);
}
