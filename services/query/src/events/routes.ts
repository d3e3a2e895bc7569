import { type Api, type Call, choice, Problem, wholeNumber } from '@annals/runtime';
import { countRows, keyAt, listRows } from '@annals/store';
import { z } from 'zod';
import { filterFields, filtersOf } from '../filters.ts';
import { DEFAULT_LIMIT, limit, order, PAST_LIMITS, pageOf, READ } from '../parameters.ts';
import type { ReadingRoom } from '../reading-room.ts';
import { withRowAskedFor } from './asked-for.ts';
import { cursorAfter, rowCursor } from './cursor.ts';
import { JSON_TYPE, rowJson } from './row-json.ts';
import { row } from './row-schema.ts';

const offsetPage = z.object({
  data: z.array(row),
  metadata: z.object({ total: z.int(), limit: z.int(), offset: z.int(), hasMore: z.boolean() }),
});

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
