// Formats times for display and parses them from inputs, in UTC or in the browser's time zone.
import type { Zone } from '../shell/preferences.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Moment = string | number | Date;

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

export type Style = keyof typeof STYLES;

export class Clock {
  readonly zone: Zone;
  /** The IANA name of the time zone, such as `Europe/Stockholm`. */
  readonly name: string;
  readonly #formats = new Map<Style, Intl.DateTimeFormat>();

  constructor(zone: Zone) {
    this.zone = zone;
    this.name = zone === 'utc' ? 'UTC' : new Intl.DateTimeFormat().resolvedOptions().timeZone;
  }

  show(moment: Moment, style: Style): string {
    const format =
      this.#formats.get(style) ?? new Intl.DateTimeFormat('en-GB', { ...STYLES[style], timeZone: this.name });
    this.#formats.set(style, format);
    return format.format(new Date(moment));
  }

  /** Formats a time as the value of a `datetime-local` input. */
  toInput(moment: Moment | undefined): string {
    if (moment === undefined) return '';
    const date = new Date(moment);
    const offset = this.zone === 'utc' ? 0 : date.getTimezoneOffset() * MINUTE;
    return new Date(date.getTime() - offset).toISOString().slice(0, 16);
  }

  fromInput(text: string): string | undefined {
    return text ? new Date(this.zone === 'utc' ? `${text}Z` : text).toISOString() : undefined;
  }
}

const relative = new Intl.RelativeTimeFormat('en');

export function ago(moment: Moment, now: number): string {
  const past = Math.max(now - new Date(moment).getTime(), 0);
  if (past >= DAY) return relative.format(-Math.floor(past / DAY), 'day');
  if (past >= HOUR) return relative.format(-Math.floor(past / HOUR), 'hour');
  if (past >= MINUTE) return relative.format(-Math.floor(past / MINUTE), 'minute');
  return past < 2000 ? 'just now' : relative.format(-Math.floor(past / 1000), 'second');
}
