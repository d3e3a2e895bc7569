import { once } from 'node:events';
import { createServer } from 'node:http';
import { Annals, freePort, freshStores, lacks, native } from '@annals/testkit';
import { betterAuth } from 'better-auth';
import { memoryAdapter } from 'better-auth/adapters/memory';
import { toNodeHandler } from 'better-auth/node';
import { admin, jwt } from 'better-auth/plugins';
import { createAccessControl } from 'better-auth/plugins/access';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

async function serve(port, handler) {
  const server = createServer(handler);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { [Symbol.dispose]: () => server.close().closeAllConnections() };
}
const withBearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

describe.skipIf(lacks('clickhouse', 'postgres'))('JWTs', () => {
  const cleanUp = new AsyncDisposableStack();
  const now = Math.floor(Date.now() / 1000);
  const CLAIMS = {
    iss: 'idp',
    aud: 'annals',
    sub: 'ida',
    exp: now + 3600,
    realm: { roles: ['auditor'] },
    org: 'north',
  };
  let stores;
  let pair;
  let env;
  let annals;
  beforeAll(async () => {
    stores = cleanUp.use(await freshStores());
    pair = await generateKeyPair('ES256');
    const [port, keys] = [await freePort(), [await exportJWK(pair.publicKey)]];
    cleanUp.use(await serve(port, (_, response) => response.end(JSON.stringify({ keys }))));
    env = {
      ...stores.env,
      ANNALS_JWKS_URL: `http://127.0.0.1:${port}/`,
      ANNALS_JWT_ISSUER: 'idp',
      ANNALS_JWT_AUDIENCE: 'annals',
      ANNALS_JWT_ROLE_CLAIM: 'realm.roles',
      ANNALS_JWT_ROLES: 'auditor=audit:view audit:export,owner=audit:admin,support=audit:view',
      ANNALS_JWT_TENANT_CLAIM: 'org',
      ANNALS_JWT_UNBOUND_ROLES: 'support',
    };
    annals = cleanUp.use(await Annals.ready(env));
    await annals.post('/v1/ingest/native', [native({ tenantId: 'north' }), native({ tenantId: 'south' })]);
  });
  afterAll(() => cleanUp.disposeAsync());

  const signed = (claims, key = pair.privateKey, alg = 'ES256') =>
    new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg }).sign(key);
  const me = async (token) => (await annals.request('/v1/me', withBearer(await token))).body;

  test('the roles decide the scopes, and a claim decides the tenant', async () => {
    expect(await me(signed())).toMatchObject({
      kind: 'jwt',
      id: 'ida',
      scopes: ['audit:view', 'audit:export'],
      tenantId: 'north',
    });
    expect((await annals.request('/v1/events', withBearer(await signed()))).body.data).toMatchObject([
      { tenantId: 'north' },
    ]);
    expect((await me(signed({ realm: { roles: ['guest', 'constructor'] } }))).scopes).toEqual([]);
    expect((await me(signed({ realm: { roles: 'shop owner' } }))).scopes).toEqual([]);
  });

  test("an unbound role doesn't extend the scopes of the user's other roles to every tenant", async () => {
    expect(await me(signed({ realm: { roles: ['owner', 'support'] } }))).toMatchObject({
      scopes: ['audit:view'],
      tenantId: null,
    });
  });

  test.each([
    ['has expired', () => signed({ exp: now - 60 }), 401, 'expired'],
    ['never expires', () => signed({ exp: undefined }), 401, '"exp"'],
    ['is for another audience', () => signed({ aud: 'shop' }), 401, '"aud"'],
    ['is from another issuer', () => signed({ iss: 'other' }), 401, '"iss"'],
    ['is unsigned', () => new UnsecuredJWT(CLAIMS).encode(), 401, 'signed'],
    ['has another signer', async () => signed({}, (await generateKeyPair('ES256')).privateKey), 401, 'signed'],
    ['is signed with a shared secret', () => signed({}, new Uint8Array(32), 'HS256'), 401, 'signed'],
    ['names no tenant', () => signed({ org: undefined }), 403, '"org"'],
  ])('a JWT that %s is refused', async (_, make, status, cause) => {
    expect(await me(make())).toMatchObject({ status, detail: expect.stringContaining(cause) });
  });

  test('with no tenant claim, only the roles that are listed as unbound are accepted', async () => {
    await using unbound = await Annals.ready({ ...env, ANNALS_JWT_TENANT_CLAIM: '' });
    const ask = async (roles) => (await unbound.request('/v1/me', withBearer(await signed({ realm: { roles } })))).body;
    expect(await ask(['owner', 'support'])).toMatchObject({ scopes: ['audit:view'], tenantId: null });
    expect(await ask(['auditor'])).toMatchObject({ status: 403, detail: expect.stringContaining('UNBOUND_ROLES') });
  });

  test('Annals refuses to start unless a setting says which tenants a JWT may read', async () => {
    const starting = Annals.start({ ...env, ANNALS_JWT_TENANT_CLAIM: '', ANNALS_JWT_UNBOUND_ROLES: '' });
    await expect(starting).rejects.toThrow(/ended with 2: .*ANNALS_JWT_TENANT_CLAIM.*ANNALS_JWT_UNBOUND_ROLES/);
  });

  test("the response is a 503, not a 401, if the signing keys can't be fetched", async () => {
    await using withoutKeys = await Annals.ready({ ...env, ANNALS_JWKS_URL: `http://127.0.0.1:${await freePort()}/` });
    expect((await withoutKeys.request('/v1/me', withBearer(await signed()))).status).toBe(503);
  });

  test('a Better Auth user reads the log if her role grants audit: view', async () => {
    const port = await freePort();
    const baseURL = `http://127.0.0.1:${port}`;
    const ac = createAccessControl({ audit: ['view'] });
    const auth = betterAuth({
      baseURL,
      secret: crypto.randomUUID() + crypto.randomUUID(),
      telemetry: { enabled: false },
      database: memoryAdapter({ user: [], session: [], account: [], verification: [], jwks: [] }),
      emailAndPassword: { enabled: true },
      plugins: [
        jwt(),
        admin({ ac, roles: { user: ac.newRole({ audit: [] }), auditor: ac.newRole({ audit: ['view'] }) } }),
      ],
    });
    using _ = await serve(port, toNodeHandler(auth));
    await using reader = await Annals.ready({
      ...stores.env,
      ANNALS_JWKS_URL: `${baseURL}/api/auth/jwks`,
      ANNALS_JWT_ISSUER: baseURL,
      ANNALS_JWT_AUDIENCE: baseURL,
      ANNALS_JWT_ROLES: 'auditor=audit:view',
      ANNALS_JWT_UNBOUND_ROLES: 'auditor',
    });
    async function readAs(name, role) {
      const login = { email: `${name}@example.com`, password: crypto.randomUUID() };
      await auth.api.createUser({ body: { ...login, name, role } });
      const { headers } = await auth.api.signInEmail({ body: login, returnHeaders: true });
      const { token } = await auth.api.getToken({ headers: { cookie: headers.getSetCookie()[0].split(';')[0] } });
      return reader.request('/admin/audit?resource=order', withBearer(token));
    }
    expect((await readAs('auditor', ['user', 'auditor'])).body.metadata.total).toBe(2);
    expect((await readAs('user', 'user')).status).toBe(403);
  });
});
