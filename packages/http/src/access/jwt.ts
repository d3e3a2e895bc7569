import { describeError, Outage, type Settings } from '@annals/runtime';
import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { Caller } from '../caller.ts';
import { Problem } from '../problem.ts';

const CLOCK_SKEW_SECONDS = 5;
/** How soon a token with an unknown key id may have the keys fetched again, as after a rotation. */
const REFETCH_AFTER_MS = 5000;
const ID = /^[^\0]{1,1024}$/u;

/** A claim by its own name, which may hold dots, or else by a dotted path. */
function claimIn(payload: JWTPayload, name: string): unknown {
  const step = (holder: unknown, key: string): unknown =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
  return step(payload, name) ?? name.split('.').reduce(step, payload);
}

/** Better Auth joins a user's roles with commas, and OAuth its scopes with spaces. A role's name may hold a space. */
function rolesIn(payload: JWTPayload, name: string): unknown[] {
  const claim = claimIn(payload, name);
  if (typeof claim !== 'string') return Array.isArray(claim) ? claim : [];
  return claim.split(['scope', 'scp'].includes(name) ? ' ' : ',').map((role) => role.trim());
}

function callerOf(payload: JWTPayload, settings: Settings): Caller {
  const {
    ANNALS_JWT_ROLES: grants,
    ANNALS_JWT_TENANT_CLAIM: tenantClaim,
    ANNALS_JWT_UNBOUND_ROLES: unboundRoles,
  } = settings;
  const { sub: id, email } = payload;
  if (typeof id !== 'string' || !ID.test(id))
    throw new Problem(401, 'The JWT is not valid: its "sub" claim names no one');
  const roles = rolesIn(payload, settings.ANNALS_JWT_ROLE_CLAIM).filter((role) => typeof role === 'string');
  const unbound = roles.filter((role) => unboundRoles?.includes(role));
  // A role that holds within one tenant must not be widened by another that holds in all.
  const isUnbound = unbound.length > 0;
  const scopes = [...new Set((isUnbound ? unbound : roles).flatMap((role) => grants?.get(role) ?? []))];
  const who = { kind: 'jwt' as const, id, name: typeof email === 'string' && ID.test(email) ? email : null, scopes };
  if (isUnbound) return { ...who, tenantId: null };
  if (!tenantClaim) throw new Problem(403, 'The JWT has none of the roles in ANNALS_JWT_UNBOUND_ROLES');

  const claimed = claimIn(payload, tenantClaim);
  const tenantId = Number.isSafeInteger(claimed) ? String(claimed) : claimed;
  if (typeof tenantId === 'string' && ID.test(tenantId)) return { ...who, tenantId };
  throw new Problem(403, `The JWT names no tenant in its "${tenantClaim}" claim`);
}

export function jwtChecker(jwksUrl: string, settings: Settings): (token: string) => Promise<Caller> {
  const keys = createRemoteJWKSet(new URL(jwksUrl), { cooldownDuration: REFETCH_AFTER_MS });
  const keyFor: JWTVerifyGetKey = (header, token) =>
    keys(header, token).catch((error: unknown) => {
      const isTokens = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported].some(
        (kind) => error instanceof kind,
      );
      throw isTokens ? error : new Outage(`The keys at ANNALS_JWKS_URL can't be had (${describeError(error)})`);
    });
  const demands = {
    issuer: settings.ANNALS_JWT_ISSUER,
    audience: settings.ANNALS_JWT_AUDIENCE,
    requiredClaims: ['exp', 'sub'],
    clockTolerance: CLOCK_SKEW_SECONDS,
  };
  return async (token) => {
    const { payload } = await jwtVerify(token, keyFor, demands).catch((error: unknown) => {
      if (error instanceof Outage) throw error;
      if (error instanceof errors.JWTExpired) throw new Problem(401, 'The JWT has expired');
      const why =
        error instanceof errors.JWTClaimValidationFailed
          ? `its "${error.claim}" claim is missing or wrong`
          : 'no key at ANNALS_JWKS_URL signed it';
      throw new Problem(401, `The JWT is not valid: ${why}`);
    });
    return callerOf(payload, settings);
  };
}
