import { type Clock, DAY, HOUR, MINUTE } from './clock.ts';

export const PRESETS = new Map([
  ['1h', { label: 'Last hour', span: HOUR }],
  ['24h', { label: 'Last 24 hours', span: DAY }],
  ['7d', { label: 'Last 7 days', span: 7 * DAY }],
  ['30d', { label: 'Last 30 days', span: 30 * DAY }],
  ['90d', { label: 'Last 90 days', span: 90 * DAY }],
  ['365d', { label: 'Last 12 months', span: 365 * DAY }],
  ['all', { label: 'All time', span: null }],
]);

/** A time range that includes `from` and excludes `to`. */
export interface Bounds {
  from?: string | undefined;
  to?: string | undefined;
}

export interface Period extends Bounds {
  /** The key in `PRESETS`, or `null` if the URL gives explicit bounds. */
  preset: string | null;
}

/**
 * The console interprets only UTC timestamps. It passes a time in any other form to the API, which accepts or rejects
 * it.
 */
export const isInstant = (text: string): boolean => /T.*Z$/.test(text) && !Number.isNaN(Date.parse(text));

/**
 * A date without a time means that day in UTC. It is converted to a timestamp here, because `/v1/stats` would read it
 * in the histogram's time zone.
 */
function boundOf(text: string | null, end: 'from' | 'to'): string | undefined {
  const midnight = new Date(`${text}T00:00:00Z`);
  const isDate = midnight.toJSON()?.slice(0, 10) === text;
  return isDate ? new Date(midnight.getTime() + (end === 'to' ? DAY : 0)).toISOString() : text || undefined;
}

/**
 * Reads the period from the URL. A preset starts on a whole minute, so that repeating a search sends the same query and
 * the audit log records it once.
 */
export function periodIn(params: URLSearchParams, usual: string, now: number): Period {
  const [from, to] = [boundOf(params.get('from'), 'from'), boundOf(params.get('to'), 'to')];
  if (from || to) return { preset: null, from, to };
  const named = params.get('range') ?? '';
  const preset = PRESETS.has(named) ? named : usual;
  const span = PRESETS.get(preset)?.span;
  return { preset, from: span ? new Date(Math.floor((now - span) / MINUTE) * MINUTE).toISOString() : undefined };
}

export function describeBounds({ from, to }: Bounds, clock: Clock): string {
  const [start, end] = [from, to].map((time) => time && (isInstant(time) ? clock.show(time, 'dateMinute') : time));
  if (start && end) return `${start} – ${end}`;
  return start ? `Since ${start}` : end ? `Before ${end}` : 'All time';
}
