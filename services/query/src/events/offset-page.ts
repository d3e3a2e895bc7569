// A client steps `offset` by `limit`, so a page by offset can't be cut short. A large one is read and sent in pieces.
import type { Call, Parts } from '@annals/http';
import { countRows, keyAt, listRows, type PageRequest, type RowKey, type View } from '@annals/store';
import type { FastifyReply } from 'fastify';
import type { AuditedReader } from '../audited-reader.ts';
import { renderRow } from './row-json.ts';
import { JSON_TYPE, sendJson, sendPage, withCommas } from './send-json.ts';

/** The total, and the row that the page follows. Both take time that grows with the log. */
async function locate(view: View, page: PageRequest, offset: number): Promise<{ total: number; after?: RowKey }> {
  const total = await countRows(view, page.filters);
  const after = offset > 0 && offset < total ? await keyAt(view, page, offset - 1) : undefined;
  return { total, ...(after && { after }) };
}

export async function sendOffsetPage(
  room: AuditedReader,
  call: Call,
  page: PageRequest,
  offset: number,
): Promise<FastifyReply> {
  const { filters, limit } = page;
  const { total, after } = await room.read(call, filters, (view) => locate(view, page, offset), { kind: 'count' });
  const metadata = (hasMore: boolean): string => `"metadata":${JSON.stringify({ total, limit, offset, hasMore })}`;
  if (offset > 0 && !after) return sendPage(call, [], metadata(false));

  let rest: PageRequest | null = { ...page, after };
  async function nextPiece(): Promise<Parts | null> {
    const request = rest;
    if (!request) return null;
    const { rows, last } = await room.read(call, filters, (view) => listRows(view, request, renderRow), {
      isContinued: true,
    });
    rest = last && rows.length < request.limit ? { ...request, limit: request.limit - rows.length, after: last } : null;
    const opening = request.limit === limit ? '{"data":[' : rows.length > 0 ? ',' : '';
    return [opening, ...withCommas(rows), rest ? '' : `],${metadata(last !== null)}}`];
  }
  // The first piece is no variable of this scope, which lives as long as the client reads.
  return nextPiece().then((first) =>
    rest
      ? call.reply.type(JSON_TYPE).send(call.answer.bodyInPieces(first ?? [], nextPiece))
      : sendJson(call, first ?? []),
  );
}
