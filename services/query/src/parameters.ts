// The parameters that every list shares.
import { parseTime } from '@annals/record';
import { single } from '@annals/runtime';
import { z } from 'zod';

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_LIMIT = 1000;

export const DEFAULT_LIMIT = 50;

/** Reads a parameter with a function that gives `null` for a bad value. */
const readWith = <T>(read: (text: string) => T | null, rule: string): z.ZodType<T | undefined> =>
  single
    .transform((text, context) => {
      const value = read(text);
      if (value === null) context.addIssue(rule);
      return value ?? z.NEVER;
    })
    .optional();

/** A time, or a bare date in UTC, which is moved on by `intoDay`. */
const moment = (intoDay: number): z.ZodType<number | undefined> =>
  readWith((text) => {
    const day = parseTime(`${text}T00:00:00Z`);
    // A "+" typed into a URL arrives as a space.
    return day === null ? parseTime(text.replace(/ (?=\d\d:?\d\d$)/, '+')) : day + intoDay;
  }, 'must be a date such as 2026-09-10, or a time with a zone such as 2026-09-10T09:30:00Z');

export const from: z.ZodType<number | undefined> = moment(0);
export const to: z.ZodType<number | undefined> = moment(DAY_MS);

export const order: z.ZodType<'asc' | 'desc' | undefined> = single
  .pipe(z.enum(['asc', 'desc'], 'must be asc or desc'))
  .optional();

export const limit: z.ZodType<number | undefined> = readWith(
  (text) => (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_LIMIT ? Number(text) : null),
  `must be a whole number from 1 to ${MAX_LIMIT}`,
);

export const writeCursor = (content: unknown): string => Buffer.from(JSON.stringify(content)).toString('base64url');

export const cursorOf = <T>(content: z.ZodType<T>): z.ZodType<T | undefined> =>
  readWith((text) => {
    try {
      return content.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
    } catch {
      return null;
    }
  }, 'must be the nextCursor of an earlier page');
