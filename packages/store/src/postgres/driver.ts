// Driver options and error handling, shared by Annals' own Postgres and a publisher's outbox.
import { describeError, describeFailedCall, Outage, StartError } from '@annals/runtime';
import postgres from 'postgres';

export const DRIVER_OPTIONS = {
  // Prepared statements would collide in PGlite's one session, and behind PgBouncer.
  prepare: false,
  fetch_types: false,
  connect_timeout: 5,
  // Callers have their own backoff.
  backoff: (): number => 0,
  onnotice: (): void => {},
  // The driver only parses ISO dates correctly. In another style, it would read 04/03 (4 March) as 3 April.
  connection: { application_name: 'annals', DateStyle: 'ISO' },
};

/**
 * Creates a function that converts one server's errors to outages. Postgres' messages can quote values, so only the
 * error's code is kept.
 */
export function createOutageConverter(
  server: string,
  setting: string,
  extraCauses: Record<string, string> = {},
): (error: unknown) => Error {
  const causes: Record<string, string> = {
    '25006': 'is read-only',
    '28000': `refused the credentials in ${setting}`,
    '28P01': `refused the credentials in ${setting}`,
    '3D000': `has no database of the name in ${setting}`,
    '42501': 'denied a permission',
    '53100': 'is out of disk space',
    '53300': 'has no connection to spare',
    '57P01': 'is shutting down',
    '57P03': 'is starting or shutting down',
    ...extraCauses,
  };
  return (error) => {
    if (error instanceof Outage || error instanceof StartError) return error;
    if (!(error instanceof postgres.PostgresError)) return new Outage(describeFailedCall(server, error));
    return new Outage(`${server} ${causes[error.code] ?? 'failed'} (${describeError(error)})`);
  };
}
