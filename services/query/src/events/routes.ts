import { fromUuid } from '@annals/record';
import { type Api, type Call, choice, Problem, wholeNumber } from '@annals/runtime';
import { countRows, keyAt, type LedgerView, listRows, type Version, versionsOfRow } from '@annals/store';
import { z } from 'zod';
import { filterFields, filtersOf } from '../filters.ts';
import { DEFAULT_LIMIT, limit, order, pageOf } from '../parameters.ts';
import type { ReadingRoom } from '../reading-room.ts';
import { cursorAfter, rowCursor } from './cursor.ts';
import { JSON_TYPE, rowJson } from './row-json.ts';
import { row } from './row-schema.ts';

export const READ = { method: 'GET', needs: 'audit:view' } as const;
export const PAST_LIMITS = { 422: { description: 'The read is past its limit on time or memory' } };

const offsetPage = z.object({
  data: z.array(row),
  metadata: z.object({ total: z.int(), limit: z.int(), offset: z.int(), hasMore: z.boolean() }),
});

/** Reads the versions of the row that the path names, the one that readers get first, and makes something of them. */
export async function withRowAskedFor<T>(
  room: ReadingRoom,
  call: Call,
  work: (versions: Version[], all: LedgerView) => T | Promise<T>,
): Promise<T> {
  const id = fromUuid(call.subject);
  if (!id) throw new Problem(404, "A row's id is a UUID. To find a publisher's id, list with ?eventId=");
  const found = await room.read(
    call,
    {},
    async (view, all) => {
      const versions = await versionsOfRow(view, id);
      return versions[0] && { tenantId: versions[0].facts.tenantId, made: await work(versions, all) };
    },
    (result) => result?.tenantId ?? null,
  );
  if (!found) throw new Problem(404, "No row has this id. To find a publisher's id, list with ?eventId=");
  return found.made;
}

export function addEventRoutes(api: Api, room: ReadingRoom): void {
  /** Each as JSON. */
  const versionsAskedFor = (call: Call): Promise<string[]> =>
    withRowAskedFor(room, call, (versions) => versions.map((version) => rowJson(version, versions.length - 1)));

  api.add({
    ...READ,
    path: '/v1/events',
    summary: 'List rows',
    description: 'A row must pass every filter. A filter that is repeated means any of its values.',
    query: filterFields.extend({
      order,
      limit,
      cursor: rowCursor,
      collapse: choice(['true', 'false']).optional().describe('If true, one row stands for all of a bulk event'),
    }),
    answers: { 200: { description: 'A page, which is cut short at 16 MiB', schema: pageOf(row) }, ...PAST_LIMITS },
    async handle(call) {
      const { order: wanted, limit = DEFAULT_LIMIT, cursor, collapse, ...fields } = call.query;
      if (cursor && wanted && wanted !== cursor.order) {
        throw new Problem(400, `cursor is from a list with order=${cursor.order}`, { parameter: 'cursor' });
      }
      const page = {
        filters: filtersOf(fields),
        order: wanted ?? cursor?.order ?? 'desc',
        limit,
        after: cursor?.after,
        collapse: collapse === 'true',
      };
      const { rows, last } = await room.read(call, page.filters, (view) => listRows(view, page, rowJson));
      return call.reply
        .type(JSON_TYPE)
        .send(`{"data":[${rows}],"nextCursor":${cursorAfter(last, page.order)},"hasMore":${last !== null}}`);
    },
  });

  api.add({
    ...READ,
    path: '/v1/events/:id',
    summary: 'Get a row, with its earlier versions',
    answers: {
      200: { description: 'The row', schema: z.object({ data: row, revisions: z.array(row) }) },
      ...PAST_LIMITS,
    },
    async handle(call) {
      const [data, ...revisions] = await versionsAskedFor(call);
      return call.reply.type(JSON_TYPE).send(`{"data":${data},"revisions":[${revisions}]}`);
    },
  });

  api.add({
    ...READ,
    path: '/admin/audit',
    summary: 'List rows by offset, with a total',
    description: 'Rows that arrive meanwhile shift the pages. /v1/events is faster, and never does that.',
    query: filterFields.extend({
      order,
      limit,
      offset: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional().describe('Rows to skip'),
    }),
    answers: { 200: { description: 'A page, which is cut short at 16 MiB', schema: offsetPage }, ...PAST_LIMITS },
    async handle(call) {
      const { order = 'desc', limit = DEFAULT_LIMIT, offset = 0, ...fields } = call.query;
      const page = { filters: filtersOf(fields), order, limit };
      return room.read(call, page.filters, async (view) => {
        const total = await countRows(view, page.filters);
        const after = offset > 0 && offset < total ? await keyAt(view, page, offset - 1) : undefined;
        const { rows, last } =
          after || offset === 0 ? await listRows(view, { ...page, after }, rowJson) : { rows: [], last: null };
        call.reply.type(JSON_TYPE);
        return `{"data":[${rows}],"metadata":${JSON.stringify({ total, limit, offset, hasMore: last !== null })}}`;
      });
    },
  });

  api.add({
    ...READ,
    path: '/admin/audit/:id',
    summary: 'Get a row',
    answers: { 200: { description: 'The row', schema: z.object({ data: row }) }, ...PAST_LIMITS },
    handle: async (call) => call.reply.type(JSON_TYPE).send(`{"data":${(await versionsAskedFor(call))[0]}}`),
  });
}
