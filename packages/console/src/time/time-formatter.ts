// Formats times for display and parses them from inputs, in UTC or in the browser's time zone.
import type { Zone } from '../shell/preferences.ts';
import { DAY, HOUR, MINUTE } from './durations.ts';

type TimeValue = string | number | Date;

const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const TIME = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const STYLES = {
  year: { year: 'numeric' },
  month: { year: 'numeric', month: 'short' },
  day: { month: 'short', day: 'numeric' },
  date: DATE,
  weekday: { ...DATE, weekday: 'long', month: 'long' },
  minute: TIME,
  second: { ...TIME, second: '2-digit' },
  dateMinute: { ...DATE, ...TIME },
  dateSecond: { ...DATE, ...TIME, second: '2-digit' },
  exact: { ...DATE, ...TIME, second: '2-digit', fractionalSecondDigits: 3, timeZoneName: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

export class TimeFormatter {
  readonly zone: Zone;
  /** The IANA name of the time zone, such as `Europe/Stockholm`. */
  readonly timeZone: string;
  readonly #formats = new Map<TimeStyle, Intl.DateTimeFormat>();

  constructor(zone: Zone) {
    this.zone = zone;
    this.timeZone = zone === 'utc' ? 'UTC' : new Intl.DateTimeFormat().resolvedOptions().timeZone;
  }

  format(time: TimeValue, style: TimeStyle): string {
    const formatter =
      this.#formats.get(style) ?? new Intl.DateTimeFormat('en-GB', { ...STYLES[style], timeZone: this.timeZone });
    this.#formats.set(style, formatter);
    return formatter.format(new Date(time));
  }

  /** Formats a time as the value of a `datetime-local` input. */
  toInput(time: TimeValue | undefined): string {
    if (time === undefined) return '';
    const date = new Date(time);
    const offset = this.zone === 'utc' ? 0 : date.getTimezoneOffset() * MINUTE;
    return new Date(date.getTime() - offset).toISOString().slice(0, 16);
  }

  fromInput(text: string): string | undefined {
    return text ? new Date(this.zone === 'utc' ? `${text}Z` : text).toISOString() : undefined;
  }
}

const relativeFormat = new Intl.RelativeTimeFormat('en');

export function formatAge(time: TimeValue, now: number): string {
  const ageMs = Math.max(now - new Date(time).getTime(), 0);
  if (ageMs >= DAY) return relativeFormat.format(-Math.floor(ageMs / DAY), 'day');
  if (ageMs >= HOUR) return relativeFormat.format(-Math.floor(ageMs / HOUR), 'hour');
  if (ageMs >= MINUTE) return relativeFormat.format(-Math.floor(ageMs / MINUTE), 'minute');
  return ageMs < 2000 ? 'just now' : relativeFormat.format(-Math.floor(ageMs / 1000), 'second');
}
