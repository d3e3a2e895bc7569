// The parameters and fields that several routes share.
import { fits, LIMITS } from '@annals/record';
import { choice, readWith, single, wholeNumber } from '@annals/runtime';
import { z } from 'zod';

export const ADMIN = { needs: 'audit:admin', unbound: true } as const;
export const READ = { method: 'GET', needs: 'audit:view' } as const;
export const PAST_LIMITS = { 422: { description: 'The read is past its limit on time or memory' } };
export const DEFAULT_LIMIT = 50;

export const order = choice(['asc', 'desc']).optional().describe('Newest first, unless asc');
export const limit = wholeNumber(1, 1000).optional().describe(`Items on a page: ${DEFAULT_LIMIT} unless given`);

/** Text for Postgres. */
export const shortText: z.ZodString = single
  .refine((text) => fits(text, LIMITS.nameCharacters), `must be at most ${LIMITS.nameCharacters} characters`)
  .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must hold no NUL and no lone surrogate');

export const time = z.iso.datetime();

export const writeCursor = (content: unknown): string => Buffer.from(JSON.stringify(content)).toString('base64url');

export const cursorOf = <T>(content: z.ZodType<T>): z.ZodType<T | undefined> =>
  readWith((text) => {
    try {
      return content.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
    } catch {
      return null;
    }
  }, 'must be the cursor that an earlier page gave')
    .optional()
    .describe('Where to go on, as the page before gave it');

export const pageOf = (item: z.ZodType): z.ZodObject =>
  z.object({ data: z.array(item), nextCursor: z.string().nullable(), hasMore: z.boolean() });

/** A page of a list from Postgres, which was asked for one item more than the limit. */
export function cutPage<Item>(
  found: readonly Item[],
  limit: number,
  cursorAt: (last: Item) => unknown,
): { data: Item[]; nextCursor: string | null; hasMore: boolean } {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    data: found.slice(0, limit),
    nextCursor: last ? writeCursor(cursorAt(last)) : null,
    hasMore: last !== undefined,
  };
}
