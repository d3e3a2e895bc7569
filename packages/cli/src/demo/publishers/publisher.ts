import type { Channel, Format } from '@annals/record';
import type { SeededRandom } from '../lot.ts';

/** A message that is text is sent as it stands. */
export type Sent = object | string;

/** Gives what is published at a moment, which is an RFC 3339 time. */
export type Teller = (lot: SeededRandom, time: string) => Sent[];

/** A made-up service. Its addresses are of the ranges that are kept for documentation. */
export interface Publisher {
  channel: Channel;
  format: Format;
  address: string;
  /** About how many ordinary things happen in a working hour. */
  hourly: number;
  ordinary: Teller;
  /** Each comes once in 28 days, on this day of those. */
  rare: Record<number, Teller>;
}

export const BROWSERS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36',
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Safari/605.1.15',
  'Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0',
];

export const numbered = (prefix: string, first: number, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${prefix}${first + at}`);
