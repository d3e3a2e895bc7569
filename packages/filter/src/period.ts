import { BOUND_RULE, parseBound } from '@annals/record';
import { readWith } from '@annals/runtime';
import type { z } from 'zod';

const moment = (end: 'from' | 'to'): z.ZodType<number, string> =>
  readWith((text) => parseBound(text, end), BOUND_RULE).meta({ anyOf: [{ format: 'date' }, { format: 'date-time' }] });

export const from = moment('from').optional().describe('From this time on. A bare date is in UTC');
export const to = moment('to').optional().describe('Before this time. A bare date includes its day');
