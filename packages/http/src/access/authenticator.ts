import { SCOPES, type Settings } from '@annals/runtime';
import type { Authenticate, Caller } from '../caller.ts';
import { Problem } from '../problem.ts';
import { isSameSecret } from '../tokens.ts';
import { createJwtVerifier } from './jwt.ts';
import { createKeyVerifier, type FindKeys } from './keys.ts';
import { createRateLimiter } from './rate-limit.ts';

const ADMIN: Caller = { kind: 'admin', id: 'admin', name: null, scopes: SCOPES, tenantId: null };

/** Builds the function that identifies a token as the admin token, a JWT or an API key, and applies the rate limit. */
export function createAuthenticator(adminToken: string, findKeys: FindKeys, settings: Settings): Authenticate {
  const { ANNALS_JWKS_URL: jwksUrl, ANNALS_RATE_LIMIT_PER_MINUTE: perMinute } = settings;
  const verifyKey = createKeyVerifier(findKeys);
  const verifyJwt = jwksUrl ? createJwtVerifier(jwksUrl, settings) : null;
  const applyRateLimit = perMinute ? createRateLimiter(perMinute) : null;

  async function identify(token: string): Promise<Caller | null> {
    if (isSameSecret(token, adminToken)) return ADMIN;
    return verifyJwt && token.includes('.') ? verifyJwt(token) : verifyKey(token);
  }

  return async (token) => {
    const caller = await identify(token);
    if (!caller) throw new Problem(401, 'The token is not valid');
    applyRateLimit?.(caller);
    return caller.scopes.includes('audit:admin') ? { ...caller, scopes: SCOPES } : caller;
  };
}
