import { CHANNELS, fromUuid, REASONS } from '@annals/record';
import { repeated } from '@annals/runtime';
import { z } from 'zod';
import { from, to } from '../parameters.ts';

export const anyOf = (choices: readonly string[]): z.ZodType<string[] | undefined> =>
  repeated
    .refine((values) => values.every((value) => choices.includes(value)), `must be one of ${choices.join(', ')}`)
    .optional();

/** Which dead letters a list, a replay or a discard is about. */
export const letterFilters = z.object({
  id: repeated.refine((ids) => ids.every(fromUuid), "must be a dead letter's id").optional(),
  channel: anyOf(CHANNELS),
  address: repeated.optional(),
  reason: anyOf(REASONS),
  from,
  to,
});
