import { isIP } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { describeError, getTlsOptions, Outage, type Settings } from '@annals/runtime';
import {
  AuthorizationError,
  connect,
  credsAuthenticator,
  type NatsConnection,
  type NodeConnectionOptions,
  nkeyAuthenticator,
  PermissionViolationError,
  UserAuthenticationExpiredError,
} from '@nats-io/transport-node';

function credentials(creds: string | undefined, servers: readonly URL[]): NodeConnectionOptions {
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

/** For a server that is named by its IP address, the client would check the certificate against `localhost`. */
function identityCheck(servers: readonly URL[]): Pick<ConnectionOptions, 'checkServerIdentity'> {
  const addresses = servers.map(({ hostname }) => hostname.replace(/[[\]]/g, '')).filter(isIP);
  return {
    checkServerIdentity(name, certificate) {
      const names = name === 'localhost' && addresses.length > 0 ? addresses : [name];
      const errors = names.map((one) => checkServerIdentity(one, certificate));
      return errors.includes(undefined) ? undefined : errors[0];
    },
  };
}

/** The connection ends at its first fault. Callers connect again, without the client's limit on attempts. */
export function connectNats(settings: Settings): Promise<NatsConnection> {
  const servers = (settings.ANNALS_NATS_URL ?? []).map((server) => new URL(server));
  const tls = getTlsOptions('NATS', settings) ?? (servers.some(({ protocol }) => protocol === 'tls:') ? {} : undefined);
  return connect({
    servers: servers.map(({ host }) => host),
    ...credentials(settings.ANNALS_NATS_CREDS_FILE, servers),
    ...(tls && { tls: { ...tls, ...identityCheck(servers) } }),
    name: 'annals',
    reconnect: false,
    timeout: 5000,
    pingInterval: 5000,
  });
}

/** The permission whose lack is behind an error, if that is its cause. */
export function deniedIn(error: unknown): PermissionViolationError | undefined {
  if (error instanceof PermissionViolationError) return error;
  return error instanceof Error ? deniedIn(error.cause) : undefined;
}

export function explainNats(error: unknown): string {
  if (error instanceof Outage) return error.message;
  const denied = deniedIn(error);
  if (denied)
    return `NATS denied the permission to ${denied.operation === 'publish' ? 'publish' : 'subscribe'} to ${denied.subject}`;
  if (error instanceof AuthorizationError || error instanceof UserAuthenticationExpiredError) {
    return 'NATS refused the credentials in ANNALS_NATS_URL or ANNALS_NATS_CREDS_FILE';
  }
  if (error instanceof Error && error.name === 'JetStreamNotEnabled')
    return 'NATS has no JetStream for this account, or ANNALS_NATS_DOMAIN does not name its domain';
  if (error instanceof Error && error.message === "server does not support 'tls'") return 'NATS offers no TLS';
  return `NATS can't be reached (${describeError(error)})`;
}
