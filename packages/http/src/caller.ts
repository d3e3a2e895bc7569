import type { Scope } from '@annals/runtime';

/** Whoever sent a valid token. */
export interface Caller {
  kind: 'admin' | 'key' | 'jwt';
  /** The actor of the rows that record what they did: `admin`, a key's id, or a JWT's subject. */
  id: string;
  name: string | null;
  scopes: readonly Scope[];
  /** The only tenant that they may read and write, or `null` for all. */
  tenantId: string | null;
}

/** Throws a `Problem` if the token may not be used now. */
export type Authenticate = (token: string) => Promise<Caller>;

/**
 * Whose share of the process a request takes: its token's tenant. A token that is bound to none has a share of its own,
 * and another for each tenant that it filters for, since one such token may serve a whole product's tenants.
 */
export function getFairShareKey({ kind, id, tenantId }: Caller, filteredFor: string | null = null): string {
  return JSON.stringify(tenantId ?? [kind, id, filteredFor]);
}
