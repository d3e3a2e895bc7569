import { hash, randomBytes } from 'node:crypto';
import { type ApiKey, findKeys, type Postgres } from '@annals/store';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../caller.ts';
import { Problem } from '../problem.ts';
import { batchLookUps } from './batch-look-ups.ts';

const TOKEN = /^annals_key_[\w-]{43}$/;
/** How long a revoked key may still work in a process that has just looked it up. */
const TRUSTED_FOR_MS = 2000;

/** A token has 256 random bits, so a fast hash keeps it as safe as a slow one would. */
const digestOf = (token: string): string => hash('sha256', token);

export function newKeyToken(): { token: string; digest: string } {
  const token = `annals_key_${randomBytes(32).toString('base64url')}`;
  return { token, digest: digestOf(token) };
}

/** Gives `null` for a token that is no key. */
export function keyChecker(postgres: Postgres): (token: string) => Promise<Caller | null> {
  // A tenant that uses many keys at once would otherwise queue a transaction for each, ahead of everyone else's.
  const findKey = batchLookUps((digests) => findKeys(postgres, digests));
  const known = new LRUCache<string, { key: ApiKey | undefined }>({
    max: 10_000,
    ttl: TRUSTED_FOR_MS,
    fetchMethod: async (digest) => ({ key: await findKey(digest) }),
    ignoreFetchAbort: true,
  });
  return async (token) => {
    const key = TOKEN.test(token) ? (await known.fetch(digestOf(token)))?.key : undefined;
    if (!key) return null;
    if (key.expiresAt && key.expiresAt <= new Date()) throw new Problem(401, 'The key has expired');
    return { kind: 'key', id: key.id, name: key.name, scopes: key.scopes, tenantId: key.tenantId };
  };
}
