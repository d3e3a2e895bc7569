import { type Logger, pino } from 'pino';

export type Log = Logger;

/**
 * Creates a logger that writes one JSON object per line to stdout. Log `describeError(error)`, never the error itself or a
 * payload, because those can contain personal data or credentials.
 */
export function createLog(level: string): Log {
  return pino({
    level,
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  });
}
