import { fromUuid } from '@annals/record';
import { NO_PARAMETERS, Problem, parametersOf, type Server } from '@annals/runtime';
import { type ClickHouse, listRows, versionsOfRow } from '@annals/store';
import { cursorAfter, pageRequestOf } from './list-request.ts';
import { rowJson } from './row-json.ts';

const JSON_TYPE = 'application/json; charset=utf-8';

export function serveEvents(server: Server, clickhouse: ClickHouse): void {
  server.get('/v1/events', async (request, reply) => {
    const page = pageRequestOf(request);
    const { rows, last } = await listRows(clickhouse, page);
    const data = rows.map(({ version, revisionCount }) => rowJson(version, revisionCount));
    const nextCursor = JSON.stringify(last && cursorAfter(last, page.order));
    return reply.type(JSON_TYPE).send(`{"data":[${data}],"nextCursor":${nextCursor},"hasMore":${last !== null}}`);
  });

  server.get<{ Params: { id: string } }>('/v1/events/:id', async (request, reply) => {
    parametersOf(request, NO_PARAMETERS);
    const id = fromUuid(request.params.id);
    if (!id) throw new Problem(404, "A row's id is a UUID. To find a publisher's id, list with ?eventId=");
    const versions = await versionsOfRow(clickhouse, id);
    const [data, ...revisions] = versions.map((version) => rowJson(version, versions.length - 1));
    if (!data) throw new Problem(404, "No row has this id. To find a publisher's id, list with ?eventId=");
    return reply.type(JSON_TYPE).send(`{"data":${data},"revisions":[${revisions}]}`);
  });
}
