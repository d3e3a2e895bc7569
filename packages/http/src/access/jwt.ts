import { describeError, Outage, type Settings } from '@annals/runtime';
import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { Caller } from '../caller.ts';
import { Problem } from '../problem.ts';

const CLOCK_SKEW_SECONDS = 5;
/** A token with an unknown key id makes us fetch the keys again, in case they were rotated, but at most this often. */
const REFETCH_COOLDOWN_MS = 5000;
const ID_PATTERN = /^[^\0]{1,1024}$/u;

/** Looks for a claim with exactly this name, which may contain dots. If there is none, reads the name as a dotted path. */
function readClaim(payload: JWTPayload, name: string): unknown {
  const getOwn = (parent: unknown, key: string): unknown =>
    typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
  return getOwn(payload, name) ?? name.split('.').reduce(getOwn, payload);
}

/** Better Auth joins roles with commas, and OAuth joins scopes with spaces. We can't split on both, as a role may have a space. */
function readRoles(payload: JWTPayload, name: string): unknown[] {
  const claim = readClaim(payload, name);
  if (typeof claim !== 'string') return Array.isArray(claim) ? claim : [];
  return claim.split(['scope', 'scp'].includes(name) ? ' ' : ',').map((role) => role.trim());
}

function buildCaller(payload: JWTPayload, settings: Settings): Caller {
  const {
    ANNALS_JWT_ROLES: scopesByRole,
    ANNALS_JWT_TENANT_CLAIM: tenantClaim,
    ANNALS_JWT_UNBOUND_ROLES: unboundRoles,
  } = settings;
  const { sub: id, email } = payload;
  if (typeof id !== 'string' || !ID_PATTERN.test(id))
    throw new Problem(401, 'The JWT is not valid: its "sub" claim is missing or wrong');
  const roles = readRoles(payload, settings.ANNALS_JWT_ROLE_CLAIM).filter((role) => typeof role === 'string');
  const unbound = roles.filter((role) => unboundRoles?.includes(role));
  // If a role applies to all tenants, the user's other roles are ignored, or their scopes would apply to all tenants too.
  const isUnbound = unbound.length > 0;
  const scopes = [...new Set((isUnbound ? unbound : roles).flatMap((role) => scopesByRole?.get(role) ?? []))];
  const identity = {
    kind: 'jwt' as const,
    id,
    name: typeof email === 'string' && ID_PATTERN.test(email) ? email : null,
    scopes,
  };
  if (isUnbound) return { ...identity, tenantId: null };
  if (!tenantClaim) throw new Problem(403, 'The JWT has none of the roles in ANNALS_JWT_UNBOUND_ROLES');

  const claimed = readClaim(payload, tenantClaim);
  const tenantId = Number.isSafeInteger(claimed) ? String(claimed) : claimed;
  if (typeof tenantId === 'string' && ID_PATTERN.test(tenantId)) return { ...identity, tenantId };
  throw new Problem(403, `The JWT names no tenant in its "${tenantClaim}" claim`);
}

/** The returned function throws a `Problem` for a bad token, and an `Outage` if the signing keys can't be fetched. */
export function createJwtVerifier(jwksUrl: string, settings: Settings): (token: string) => Promise<Caller> {
  const keys = createRemoteJWKSet(new URL(jwksUrl), { cooldownDuration: REFETCH_COOLDOWN_MS });
  const getKey: JWTVerifyGetKey = (header, token) =>
    keys(header, token).catch((error: unknown) => {
      const isTokenError = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported].some(
        (errorClass) => error instanceof errorClass,
      );
      throw isTokenError ? error : new Outage(`The keys at ANNALS_JWKS_URL can't be fetched (${describeError(error)})`);
    });
  const verifyOptions = {
    issuer: settings.ANNALS_JWT_ISSUER,
    audience: settings.ANNALS_JWT_AUDIENCE,
    requiredClaims: ['exp', 'sub'],
    clockTolerance: CLOCK_SKEW_SECONDS,
  };
  return async (token) => {
    const { payload } = await jwtVerify(token, getKey, verifyOptions).catch((error: unknown) => {
      if (error instanceof Outage) throw error;
      if (error instanceof errors.JWTExpired) throw new Problem(401, 'The JWT has expired');
      const reason =
        error instanceof errors.JWTClaimValidationFailed
          ? `its "${error.claim}" claim is missing or wrong`
          : 'no key at ANNALS_JWKS_URL signed it';
      throw new Problem(401, `The JWT is not valid: ${reason}`);
    });
    return buildCaller(payload, settings);
  };
}
