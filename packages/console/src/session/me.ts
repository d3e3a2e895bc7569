import { createContext, use } from 'react';
import type { Me, Scope } from '../api/types.ts';

export const MeContext = createContext<Me | null>(null);

/** The signed-in caller, as `GET /v1/me` describes it. */
export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('No one is signed in');
  return me;
}

export type Right = (me: Me) => boolean;

const has =
  (scope: Scope): Right =>
  ({ scopes }) =>
    scopes.includes(scope);

export const mayView: Right = has('audit:view');
export const mayExport: Right = has('audit:export');
export const isAdmin: Right = has('audit:admin');
export const seesAllTenants: Right = (me) => mayView(me) && me.tenantId === null;
/** An admin whose token is not bound to a tenant. */
export const isUnboundAdmin: Right = (me) => isAdmin(me) && me.tenantId === null;

export const nameOf = ({ kind, name, id }: Me): string => (kind === 'admin' ? 'Admin token' : (name ?? id));
