import { Problem, parametersOf, repeated } from '@annals/runtime';
import type { PageRequest, RowKey } from '@annals/store';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { cursorOf, DEFAULT_LIMIT, from, limit, order, to, writeCursor } from '../parameters.ts';

const position = z
  .tuple([z.enum(['asc', 'desc']), z.int(), z.string(), z.string().regex(/^[0-9a-f]{32}$/)])
  .transform(([order, occurredAt, eventId, id]) => ({ order, after: { occurredAt, eventId, id } }));

export function cursorAfter({ occurredAt, eventId, id }: RowKey, order: PageRequest['order']): string {
  return writeCursor([order, occurredAt, eventId, id]);
}

const parameters = z.object({
  from,
  to,
  dateFrom: from,
  dateTo: to,
  tenantId: repeated.optional(),
  eventId: repeated.optional(),
  eventType: repeated.optional(),
  actorId: repeated.optional(),
  resource: repeated.optional(),
  resourceId: repeated.optional(),
  order,
  limit,
  cursor: cursorOf(position),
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
