import type { PageRequest, RowKey } from '@annals/store';
import { z } from 'zod';
import { cursorParameter, encodeCursor } from '../parameters.ts';

export const rowCursor = cursorParameter(
  z
    .tuple([z.enum(['asc', 'desc']), z.int(), z.string(), z.string().regex(/^[0-9a-f]{32}$/)])
    .transform(([order, occurredAt, eventId, id]) => ({ order, after: { occurredAt, eventId, id } })),
);

/** The cursor for the page after this row, as JSON. It is the text `null` after the last page. */
export function renderNextCursor(last: RowKey | null, order: PageRequest['order']): string {
  return JSON.stringify(last && encodeCursor([order, last.occurredAt, last.eventId, last.id]));
}
