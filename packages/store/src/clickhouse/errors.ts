import { describeFailedCall, LimitExceeded, Outage, StartError } from '@annals/runtime';
import { ClickHouseError } from '@clickhouse/client';

/** ClickHouse refused something in the rows themselves, so the same rows would be refused again. */
export class RowsRefused extends Error {}

/**
 * ClickHouse didn't finish an insert in time. The cause may be the server or one of the rows, and the rows may still
 * get stored.
 */
export class RowsTimedOut extends Outage {
  constructor(milliseconds?: number) {
    super(
      `ClickHouse didn't finish an insert in ${milliseconds ? `${milliseconds / 1000} s` : 'its max_execution_time'}`,
    );
  }
}

/**
 * The errors that the rows themselves cause. Rows are sent in binary with their types, so they can only fail a
 * constraint or an expression that an operator added. The list is short on purpose: any other error counts as an
 * outage, which is retried and so loses nothing.
 */
const DATA_ERRORS =
  /^(VIOLATED_CONSTRAINT|FUNCTION_THROW_IF_VALUE_IS_NON_ZERO|TOO_LARGE_STRING_SIZE|CANNOT_PARSE_\w+)$/;

const TABLE_NAME = /\b(audit_events|leaves|stubs|marks|tree_heads)(_local)?\b/;

const CAUSES: Record<string, string> = {
  UNKNOWN_TABLE: 'lacks a table',
  UNKNOWN_DATABASE: 'has lost its database',
  READONLY: 'is read-only',
  TABLE_IS_READ_ONLY: 'is read-only',
  TABLE_IS_PERMANENTLY_READ_ONLY: 'is read-only',
  NOT_ENOUGH_SPACE: 'is out of disk space',
  MEMORY_LIMIT_EXCEEDED: 'is out of memory',
  TOO_MANY_PARTS: 'is behind with its merges',
  AUTHENTICATION_FAILED: 'refused the credentials in ANNALS_CLICKHOUSE_URL',
  REQUIRED_PASSWORD: 'refused the credentials in ANNALS_CLICKHOUSE_URL',
  ALL_CONNECTION_TRIES_FAILED: "can't reach a shard, or its table there",
  ATTEMPT_TO_READ_AFTER_EOF: 'lost a connection',
  NETWORK_ERROR: "can't reach a shard",
  TOO_FEW_LIVE_REPLICAS: 'has too few replicas up for a quorum',
  ACCESS_DENIED: 'denied a permission',
};

/** Converts an error to an `Outage`. ClickHouse's messages can quote rows, so only the error's name is kept. */
export function toOutage(error: unknown, server = 'ClickHouse'): Error {
  if (error instanceof Outage || error instanceof StartError) return error;
  if (!(error instanceof ClickHouseError)) return new Outage(describeFailedCall(server, error));
  const name = error.type ?? `code ${error.code}`;
  const missingTable = name === 'UNKNOWN_TABLE' && TABLE_NAME.exec(error.message)?.[0];
  return new Outage(
    `${server} ${missingTable ? `has no table ${missingTable}` : (CAUSES[name] ?? 'failed')} (${name})`,
  );
}

/** Converts the error of an insert to `RowsTimedOut`, `RowsRefused` or an `Outage`. */
export function toInsertError(error: unknown, server: string): Error {
  if (error instanceof ClickHouseError && error.type === 'TIMEOUT_EXCEEDED') return new RowsTimedOut();
  const isRefused = error instanceof ClickHouseError && DATA_ERRORS.test(error.type ?? '');
  return isRefused
    ? new RowsRefused(`ClickHouse refuses this message's rows (${error.type})`)
    : toOutage(error, server);
}

const READ_LIMIT_CAUSES: Record<string, string> = {
  TIMEOUT_EXCEEDED: 'takes longer than ANNALS_QUERY_SECONDS',
  TOO_SLOW: 'takes longer than ANNALS_QUERY_SECONDS',
  MEMORY_LIMIT_EXCEEDED: 'needs more memory than ANNALS_QUERY_MEGABYTES, or than ClickHouse has',
};

/** Converts the error of a read. A read that exceeded a limit would exceed it again, so that is not an outage. */
export function toReadError(error: unknown): Error {
  const limit = error instanceof ClickHouseError && READ_LIMIT_CAUSES[error.type ?? ''];
  return limit ? new LimitExceeded(`This read ${limit}. Narrow it, as with from and to`) : toOutage(error);
}
