import { describeFailedCall, Outage } from '@annals/runtime';
import { AuthorizationError, PermissionViolationError, UserAuthenticationExpiredError } from '@nats-io/transport-node';

/** Finds the permission violation, if there is one, in an error or among its causes. */
export function findPermissionError(error: unknown): PermissionViolationError | undefined {
  if (error instanceof PermissionViolationError) return error;
  return error instanceof Error ? findPermissionError(error.cause) : undefined;
}

/** Describes an error from the NATS client for the operator. */
export function explainNatsError(error: unknown): string {
  if (error instanceof Outage) return error.message;
  const denied = findPermissionError(error);
  if (denied)
    return `NATS denied the permission to ${denied.operation === 'publish' ? 'publish' : 'subscribe'} to ${denied.subject}`;
  if (error instanceof AuthorizationError || error instanceof UserAuthenticationExpiredError) {
    return 'NATS refused the credentials in ANNALS_NATS_URL or ANNALS_NATS_CREDS_FILE';
  }
  if (error instanceof Error && error.name === 'JetStreamNotEnabled')
    return 'NATS has no JetStream for this account, or ANNALS_NATS_DOMAIN does not name its domain';
  if (error instanceof Error && error.message === "server does not support 'tls'") return 'NATS offers no TLS';
  return describeFailedCall('NATS', error);
}
