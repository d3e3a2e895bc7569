import type { Format, Rejection } from '@annals/record';

/** The platform that publishes CloudEvents must keep them seven years. */
const CLOUDEVENTS_MONTHS = 84;
const DAY_MS = 24 * 60 * 60 * 1000;

export function retentionMonths(format: Format, configured: number): number {
  return format === 'cloudevents' ? Math.max(configured, CLOUDEVENTS_MONTHS) : configured;
}

/** The first moment at which a row is no longer kept: the end of the month in which its retention runs out. */
export function expiryOf(occurredAt: number, months: number): number {
  const date = new Date(occurredAt);
  return date.setUTCMonth(date.getUTCMonth() + months + 1, 1) - (((occurredAt % DAY_MS) + DAY_MS) % DAY_MS);
}

/** Refuses a time that is surely wrong, or at which the row would vanish once stored. */
export function checkTime(occurredAt: number, months: number, now: number): Rejection | null {
  const rule =
    (occurredAt > now + DAY_MS && 'is more than 24 hours ahead') ||
    (expiryOf(occurredAt, months) <= now && `is already past its retention of ${months} months`);
  return rule ? { reason: 'time_out_of_range', message: `occurredAt ${rule}` } : null;
}
