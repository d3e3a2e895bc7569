import { type Logger, pino } from 'pino';

export type Log = Logger;

/** One JSON object a line, on stdout. Give it `describeError(error)`, never an error or a payload. */
export function createLog(level: string): Log {
  return pino({
    level,
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  });
}
