// The `from` and `to` parameters of a request.
import { PERIOD_BOUND_RULE, parsePeriodBound } from '@annals/record';
import { InvalidInput, parsedText } from '@annals/runtime';
import type { z } from 'zod';
import type { Filters } from './filters.ts';

const buildTimeSchema = (end: 'from' | 'to'): z.ZodType<number, string> =>
  parsedText((text) => parsePeriodBound(text, end), PERIOD_BOUND_RULE).meta({
    anyOf: [
      { type: 'string', format: 'date' },
      { type: 'string', format: 'date-time' },
    ],
  });

export const fromParameter = buildTimeSchema('from').optional().describe('From this time on. A bare date is in UTC');
export const toParameter = buildTimeSchema('to').optional().describe('Before this time. A bare date includes its day');

/** Refuses times in the wrong order, because an empty answer would read as "nothing happened". */
export function buildPeriod(start: number | undefined, end: number | undefined): Pick<Filters, 'from' | 'to'> {
  if (start !== undefined && end !== undefined && start > end)
    throw new InvalidInput('The period ends before it begins: from must not be after to');
  return { from: start, to: end };
}
