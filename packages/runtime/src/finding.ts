/** One result of `annals doctor`. A `fault` is already blocking or losing events. A `risk` would do so in an outage. */
export type Finding = { level: 'ok'; what: string } | { level: 'risk' | 'fault'; what: string; fix: string };

export const ok = (what: string): Finding => ({ level: 'ok', what });
export const risk = (what: string, fix: string): Finding => ({ level: 'risk', what, fix });
export const fault = (what: string, fix: string): Finding => ({ level: 'fault', what, fix });

/** A bus should keep unread messages for long enough to survive an outage over a long weekend. */
export const SAFE_RETENTION_HOURS = 72;

export function describeDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 120
    ? `${seconds} s`
    : seconds < 7200
      ? `${Math.round(seconds / 60)} min`
      : `${Math.round(seconds / 3600)} h`;
}
