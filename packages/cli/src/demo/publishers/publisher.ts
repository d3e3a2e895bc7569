import type { Channel, Format } from '@annals/record';
import type { SeededRandom } from '../seeded-random.ts';

/** An object is sent as JSON. A string is sent unchanged, which lets a publisher send invalid JSON. */
export type DemoMessage = object | string;

/** Returns the messages that one action publishes at `time`, which is an RFC 3339 time. */
export type MessageGenerator = (random: SeededRandom, time: string) => DemoMessage[];

/** A made-up service. The IP addresses in its events come from the ranges that are reserved for documentation. */
export interface Publisher {
  channel: Channel;
  format: Format;
  address: string;
  /** About how many ordinary actions happen in a working hour. */
  actionsPerHour: number;
  ordinary: MessageGenerator;
  /** Actions that happen once in a cycle of 28 days, keyed by their day in the cycle. Some send invalid messages on purpose. */
  rare: Record<number, MessageGenerator>;
}

export const BROWSERS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36',
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Safari/605.1.15',
  'Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0',
];

export const buildNumberedIds = (prefix: string, first: number, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${first + index}`);
