import { isIP } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { getTlsOptions, type Settings } from '@annals/runtime';
import {
  connect,
  credsAuthenticator,
  type NatsConnection,
  type NodeConnectionOptions,
  nkeyAuthenticator,
} from '@nats-io/transport-node';

/** Uses the contents of ANNALS_NATS_CREDS_FILE (a `.creds` file or an nkey seed), or else the credentials in a URL. */
function buildAuthOptions(creds: string | undefined, servers: readonly URL[]): NodeConnectionOptions {
  if (creds) {
    const bytes = Buffer.from(`${creds.replaceAll('\r', '').trim()}\n`);
    return {
      authenticator: creds.includes('JWT-') ? credsAuthenticator(bytes) : nkeyAuthenticator(bytes.subarray(0, -1)),
    };
  }
  const { username, password } = servers.find((server) => server.username) ?? {};
  if (!username) return {};
  return password ? { user: decode(username), pass: decode(password) } : { token: decode(username) };
}

/**
 * When a server is named by its IP address, the client would check its certificate against `localhost`. This check uses
 * the configured IP addresses instead.
 */
function buildIdentityCheck(servers: readonly URL[]): Pick<ConnectionOptions, 'checkServerIdentity'> {
  const addresses = servers.map(({ hostname }) => hostname.replace(/[[\]]/g, '')).filter(isIP);
  return {
    checkServerIdentity(name, certificate) {
      const names = name === 'localhost' && addresses.length > 0 ? addresses : [name];
      const errors = names.map((candidate) => checkServerIdentity(candidate, certificate));
      return errors.includes(undefined) ? undefined : errors[0];
    },
  };
}

/**
 * Opens a connection that closes at its first failure. Callers reconnect by themselves, because the client would give
 * up after a limited number of attempts.
 */
export function connectNats(settings: Settings): Promise<NatsConnection> {
  const servers = (settings.ANNALS_NATS_URL ?? []).map((server) => new URL(server));
  const tls = getTlsOptions('NATS', settings) ?? (servers.some(({ protocol }) => protocol === 'tls:') ? {} : undefined);
  return connect({
    servers: servers.map(({ host }) => host),
    ...buildAuthOptions(settings.ANNALS_NATS_CREDS_FILE, servers),
    ...(tls && { tls: { ...tls, ...buildIdentityCheck(servers) } }),
    name: 'annals',
    reconnect: false,
    timeout: 5000,
    pingInterval: 5000,
  });
}
