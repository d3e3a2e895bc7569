import { parseTime } from '@annals/record';
import { Problem, parametersOf, repeated, single } from '@annals/runtime';
import type { PageRequest } from '@annals/store';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { readCursor } from './cursor.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_LIMIT = 1000;
const DEFAULT_LIMIT = 50;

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

const parameters = z.object({
  from: moment(0),
  to: moment(DAY_MS),
  dateFrom: moment(0),
  dateTo: moment(DAY_MS),
  tenantId: repeated.optional(),
  eventId: repeated.optional(),
  eventType: repeated.optional(),
  actorId: repeated.optional(),
  resource: repeated.optional(),
  resourceId: repeated.optional(),
  order: single.pipe(z.enum(['asc', 'desc'], 'must be asc or desc')).optional(),
  limit: readWith(
    (text) => (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_LIMIT ? Number(text) : null),
    `must be a whole number from 1 to ${MAX_LIMIT}`,
  ),
  cursor: readWith(readCursor, 'must be the nextCursor of an earlier page'),
});

function either<T>(name: string, value: T | undefined, alias: string, aliased: T | undefined): T | undefined {
  if (value === undefined || aliased === undefined || value === aliased) return value ?? aliased;
  throw new Problem(400, `${alias} is another name for ${name}: give only one`, { parameter: alias });
}

export function pageRequestOf(request: FastifyRequest): PageRequest {
  const { from, to, dateFrom, dateTo, order, limit, cursor, ...matches } = parametersOf(request, parameters);
  if (cursor && order && order !== cursor.order) {
    throw new Problem(400, `cursor is from a list with order=${cursor.order}`, { parameter: 'cursor' });
  }
  return {
    filters: { ...matches, from: either('from', from, 'dateFrom', dateFrom), to: either('to', to, 'dateTo', dateTo) },
    order: order ?? cursor?.order ?? 'desc',
    limit: limit ?? DEFAULT_LIMIT,
    after: cursor?.after,
  };
}
