import type { RowKey } from '@annals/store';
import { z } from 'zod';

export interface Cursor {
  order: 'asc' | 'desc';
  after: RowKey;
}

const content = z.tuple([z.enum(['asc', 'desc']), z.int(), z.string(), z.string().regex(/^[0-9a-f]{32}$/)]);

export function writeCursor({ order, after }: Cursor): string {
  return Buffer.from(JSON.stringify([order, after.occurredAt, after.eventId, after.id])).toString('base64url');
}

export function readCursor(text: string): Cursor | null {
  try {
    const [order, occurredAt, eventId, id] = content.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
    return { order, after: { occurredAt, eventId, id } };
  } catch {
    return null;
  }
}
