// What holds for any Postgres: Annals' own, and a publisher's.
import { describeError, Outage, StartError } from '@annals/runtime';
import postgres from 'postgres';

export const DRIVER_OPTIONS = {
  // Prepared statements would collide in PGlite's one session, and behind PgBouncer.
  prepare: false,
  fetch_types: false,
  connect_timeout: 5,
  // Callers do their own waiting between attempts.
  backoff: (): number => 0,
  onnotice: (): void => {},
  // The driver reads times in this style alone, and would take 04/03 for the third of April.
  connection: { application_name: 'annals', DateStyle: 'ISO' },
};

/** Makes what turns this server's errors into outages. Its own sentences can quote values, so only the code is passed on. */
export function outagesOf(
  server: string,
  setting: string,
  own: Record<string, string> = {},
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
    ...own,
  };
  return (error) => {
    if (error instanceof Outage || error instanceof StartError) return error;
    const isAnswer = error instanceof postgres.PostgresError;
    const cause = isAnswer ? (causes[error.code] ?? 'failed') : "can't be reached";
    return new Outage(`${server} ${cause} (${describeError(error)})`);
  };
}
