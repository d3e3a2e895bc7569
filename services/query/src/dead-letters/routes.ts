import { type Pipeline, takeRawBodies } from '@annals/ingest';
import type { EventNames } from '@annals/own-events';
import { fits, fromUuid, LIMITS } from '@annals/record';
import { fieldsOf, NO_PARAMETERS, Problem, parametersOf, type Server, single } from '@annals/runtime';
import {
  LETTER_STATUSES,
  type LetterFilters,
  type LetterSummary,
  listDeadLetters,
  type OpenLetter,
  type Postgres,
  readOpenLetters,
} from '@annals/store';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { cursorOf, DEFAULT_LIMIT, limit, order, writeCursor } from '../parameters.ts';
import { corrected } from './correction.ts';
import { Desk } from './desk.ts';
import { anyOf, letterFilters } from './filters.ts';

type Route = { Params: { id: string }; Body: Buffer | undefined };

/** Who the admin token is, in the rows that record what it did. */
const ADMIN = 'admin';

const cursor = cursorOf(z.tuple([z.enum(['asc', 'desc']), z.int().min(0).max(253_402_300_799_999), z.guid()]));
const listing = letterFilters.extend({ status: anyOf(LETTER_STATUSES), order, limit, cursor });
const rawPart = z.object({ part: single.pipe(z.enum(['body', 'headers'], 'must be body or headers')).optional() });
const why = z
  .string('must say why, in text')
  .trim()
  .min(1, 'must say why')
  .refine((text) => fits(text, LIMITS.nameCharacters), `must be at most ${LIMITS.nameCharacters} characters`);
const filtersObject = z.record(z.string(), z.unknown(), 'must be an object');

function jsonBody({ body }: FastifyRequest<Route>): Record<string, unknown> {
  try {
    return filtersObject.parse(JSON.parse(new TextDecoder().decode(body).trim() || '{}'));
  } catch {
    throw new Problem(400, 'The body must be a JSON object');
  }
}

/** A filter that went unread would widen a replay or a discard, so each may be given in only one place. */
function filtersOf(request: FastifyRequest, inBody: Record<string, unknown>): LetterFilters {
  const twice = Object.keys(inBody).find((name) => Object.hasOwn(request.query as object, name));
  if (twice) throw new Problem(400, `${twice} is in both the URL and the body`, { parameter: twice });
  const { status: _, ...filters } = fieldsOf(
    { ...(request.query as object), ...inBody },
    letterFilters.extend({ status: anyOf(['open']) }),
    'filter',
  );
  return filters;
}

export function serveDeadLetters(server: Server, postgres: Postgres, pipeline: Pipeline, names: EventNames): void {
  const desk = new Desk(postgres, pipeline, names, ADMIN);

  async function summaryOf(id: string): Promise<LetterSummary> {
    const [letter] = fromUuid(id)
      ? await listDeadLetters(postgres, { filters: { id: [id] }, order: 'asc', limit: 1 })
      : [];
    if (!letter) throw new Problem(404, 'No dead letter has this id');
    return letter;
  }

  async function refuseClosed(id: string, status: number): Promise<never> {
    throw new Problem(status, `This dead letter was ${(await summaryOf(id)).status}, and its bytes are deleted`);
  }

  async function openLetter(id: string, statusIfClosed: number): Promise<OpenLetter> {
    const [letter] = fromUuid(id) ? await readOpenLetters(postgres, { filters: { id: [id] }, limit: 1 }) : [];
    return letter ?? refuseClosed(id, statusIfClosed);
  }

  server.register(async (scope) => {
    takeRawBodies(scope);

    scope.get('/v1/dead-letters', async (request) => {
      const { order: wanted, limit = DEFAULT_LIMIT, cursor, ...filters } = parametersOf(request, listing);
      const order = cursor?.[0] ?? wanted ?? 'desc';
      const after = cursor && { failedAt: cursor[1], id: cursor[2] };
      const found = await listDeadLetters(postgres, { filters, order, limit: limit + 1, after });
      const last = found.length > limit ? found[limit - 1] : undefined;
      const nextCursor = last ? writeCursor([order, last.failedAt.getTime(), last.id]) : null;
      return { data: found.slice(0, limit), nextCursor, hasMore: nextCursor !== null };
    });

    scope.get<Route>('/v1/dead-letters/:id', async (request) => {
      parametersOf(request, NO_PARAMETERS);
      return { data: await summaryOf(request.params.id) };
    });

    scope.get<Route>('/v1/dead-letters/:id/raw', { exposeHeadRoute: false }, async (request, reply) => {
      const { part } = parametersOf(request, rawPart);
      const letter = await openLetter(request.params.id, 410);
      const { body, headers = {} } = await desk.reveal(letter);
      if (part === 'headers') return { data: headers };
      return reply
        .type('application/octet-stream')
        .header('content-disposition', `attachment; filename="${letter.id}.bin"`)
        .send(body);
    });

    scope.post<Route>('/v1/dead-letters/:id/replay', { bodyLimit: LIMITS.messageBytes }, async (request) => {
      parametersOf(request, NO_PARAMETERS);
      const letter = await openLetter(request.params.id, 409);
      const rejection = await desk.replay(
        letter,
        corrected(letter.original, request.body ?? Buffer.alloc(0), request.headers),
      );
      if (rejection) throw new Problem(422, rejection.message, { reason: rejection.reason });
      return { data: await summaryOf(letter.id) };
    });

    scope.post<Route>('/v1/dead-letters/:id/discard', async (request) => {
      parametersOf(request, NO_PARAMETERS);
      const { reason } = fieldsOf(jsonBody(request), z.object({ reason: why }), 'field');
      const { id } = await summaryOf(request.params.id);
      if ((await desk.discard({ id: [id] }, reason)) === 0) await refuseClosed(id, 409);
      return { data: await summaryOf(id) };
    });

    scope.post<Route>('/v1/dead-letters/replay', async (request) => {
      const body = jsonBody(request);
      const given = 'filters' in body ? fieldsOf(body, z.object({ filters: filtersObject }), 'field').filters : body;
      return desk.replayAll(filtersOf(request, given));
    });

    scope.post<Route>('/v1/dead-letters/discard', async (request) => {
      const { reason, filters } = fieldsOf(
        jsonBody(request),
        z.object({ reason: why, filters: filtersObject }),
        'field',
      );
      return { discarded: await desk.discard(filtersOf(request, filters), reason) };
    });
  });
}
