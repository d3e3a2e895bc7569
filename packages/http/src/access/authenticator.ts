import { SCOPES, type Settings } from '@annals/runtime';
import { isSameSecret } from '../auth.ts';
import type { Authenticate, Caller } from '../caller.ts';
import { Problem } from '../problem.ts';
import { jwtChecker } from './jwt.ts';
import { createKeyVerifier, type FindKeys } from './keys.ts';
import { rateLimiter } from './rate-limit.ts';

const ADMIN: Caller = { kind: 'admin', id: 'admin', name: null, scopes: SCOPES, tenantId: null };

/** Builds the function that identifies a token as the admin token, a JWT or an API key, and applies the rate limit. */
export function authenticator(adminToken: string, findKeys: FindKeys, settings: Settings): Authenticate {
  const { ANNALS_JWKS_URL: jwksUrl, ANNALS_RATE_LIMIT_PER_MINUTE: perMinute } = settings;
  const checkKey = createKeyVerifier(findKeys);
  const checkJwt = jwksUrl ? jwtChecker(jwksUrl, settings) : null;
  const limit = perMinute ? rateLimiter(perMinute) : null;

  async function identify(token: string): Promise<Caller | null> {
    if (isSameSecret(token, adminToken)) return ADMIN;
    return checkJwt && token.includes('.') ? checkJwt(token) : checkKey(token);
  }

  return async (token) => {
    const caller = await identify(token);
    if (!caller) throw new Problem(401, 'The token is not valid');
    limit?.(caller);
    return caller.scopes.includes('audit:admin') ? { ...caller, scopes: SCOPES } : caller;
  };
}
