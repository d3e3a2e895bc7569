import type { PageRequest, RowKey } from '@annals/store';
import { z } from 'zod';
import { cursorOf, writeCursor } from '../parameters.ts';

export const rowCursor = cursorOf(
  z
    .tuple([z.enum(['asc', 'desc']), z.int(), z.string(), z.string().regex(/^[0-9a-f]{32}$/)])
    .transform(([order, occurredAt, eventId, id]) => ({ order, after: { occurredAt, eventId, id } })),
);

/** The cursor for the page after this row, as JSON. It is the text `null` after the last page. */
export function renderNextCursor(last: RowKey | null, order: PageRequest['order']): string {
  return JSON.stringify(last && writeCursor([order, last.occurredAt, last.eventId, last.id]));
}
