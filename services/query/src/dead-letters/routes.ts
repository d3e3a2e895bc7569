import { type Api, type Call, Problem } from '@annals/http';
import type { Pipeline } from '@annals/ingest';
import { decryptOpenDeadLetters, type LedgerParts } from '@annals/ledger';
import { CHANNELS, FORMATS, fromUuid, LIMITS, REASONS } from '@annals/record';
import { choice, repeated, strict } from '@annals/runtime';
import {
  countOpenLetters,
  LETTER_STATUSES,
  type LetterFilters,
  type LetterSummary,
  listDeadLetters,
} from '@annals/store';
import { z } from 'zod';
import { buildAuditEvent } from '../deeds.ts';
import { ADMIN, cursorOf, cutPage, DEFAULT_LIMIT, limit, order, pageOf, shortText, time } from '../parameters.ts';
import { corrected } from './correction.ts';
import { DeadLetterService, isReadable, type ReadableLetter } from './desk.ts';
import { letterFilters } from './filters.ts';

/** About what a dead letter takes in a list. */
const SUMMARY_BYTES = 1024;

const letter = z
  .object({
    id: z.uuid(),
    channel: z.enum(CHANNELS),
    address: z.string(),
    position: z.string(),
    format: z.enum(FORMATS),
    reason: z.enum(REASONS),
    message: z.string(),
    attempts: z.int(),
    failedAt: time,
    status: z.enum(LETTER_STATUSES),
    closedAt: time.nullable(),
  })
  .meta({ id: 'DeadLetter' });
const ofReason = z.object({ reason: z.enum(REASONS), count: z.int(), firstFailedAt: time, lastFailedAt: time });
const THE_LETTER = { 200: { description: 'The dead letter', schema: z.object({ data: letter }) } };
const CLOSED = { description: 'It was replayed or discarded, and its bytes are deleted. Or its key was lost' };

const cursor = cursorOf(z.tuple([z.enum(['asc', 'desc']), z.int().min(0).max(253_402_300_799_999), z.guid()]));
const why = shortText.regex(/\S/, 'must say why').describe('Why, for the record');
const openFilters = letterFilters.extend({ status: repeated(choice(['open'])).optional() });

/** A filter that went unread would widen a replay, so each may be given in only one place. */
function merged(...parts: LetterFilters[]): LetterFilters {
  const names = parts.flatMap((part) => Object.keys(part));
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new Problem(400, `${twice} is given twice`, { parameter: twice });
  return Object.assign({}, ...parts);
}

export function addDeadLetterRoutes(
  api: Api,
  { ledger, postgres, eventNames }: Pick<LedgerParts, 'ledger' | 'postgres' | 'eventNames'>,
  pipeline: Pipeline,
): void {
  const deskFor = (call: Call): DeadLetterService =>
    new DeadLetterService({ ledger, postgres }, pipeline, (deed, data) =>
      buildAuditEvent(call, eventNames, { name: `audit.dead_letter.${deed}`, data }),
    );

  async function summaryOf(id: string): Promise<LetterSummary> {
    const [found] = fromUuid(id)
      ? await listDeadLetters(postgres, { filters: { id: [id] }, order: 'asc', limit: 1 })
      : [];
    if (!found) throw new Problem(404, 'No dead letter has this id');
    return found;
  }

  async function refuseClosed(id: string, status: number): Promise<never> {
    throw new Problem(status, `This dead letter was ${(await summaryOf(id)).status}, and its bytes are deleted`);
  }

  async function openLetter(id: string, statusIfClosed: number): Promise<ReadableLetter> {
    const [found] = fromUuid(id)
      ? await decryptOpenDeadLetters({ ledger, postgres }, { filters: { id: [id] }, limit: 1 })
      : [];
    if (!found) return refuseClosed(id, statusIfClosed);
    if (isReadable(found)) return found;
    throw new Problem(
      statusIfClosed,
      "This dead letter can't be decrypted, because its key was lost or it was changed outside Annals. You can only discard it",
    );
  }

  api.add({
    ...ADMIN,
    method: 'GET',
    path: '/v1/dead-letters',
    summary: 'List dead letters',
    query: letterFilters.extend({ status: repeated(choice(LETTER_STATUSES)).optional(), order, limit, cursor }),
    answers: { 200: { description: 'A page', schema: pageOf(letter) } },
    async handle({ query: { order: wanted, limit = DEFAULT_LIMIT, cursor, ...filters }, answer }) {
      await answer.reserve(limit * SUMMARY_BYTES);
      const order = cursor?.[0] ?? wanted ?? 'desc';
      const after = cursor && { failedAt: cursor[1], id: cursor[2] };
      const found = await listDeadLetters(postgres, { filters, order, limit: limit + 1, after });
      return cutPage(found, limit, ({ failedAt, id }) => [order, failedAt.getTime(), id]);
    },
  });

  api.add({
    ...ADMIN,
    method: 'GET',
    path: '/v1/dead-letters/reasons',
    summary: 'Count the open dead letters by reason',
    answers: { 200: { description: 'The commonest first', schema: z.object({ data: z.array(ofReason) }) } },
    handle: async () => ({ data: await countOpenLetters(postgres) }),
  });

  api.add({
    ...ADMIN,
    method: 'GET',
    path: '/v1/dead-letters/:id',
    summary: 'See why a message was quarantined',
    answers: THE_LETTER,
    handle: async ({ subject }) => ({ data: await summaryOf(subject) }),
  });

  api.add({
    ...ADMIN,
    method: 'GET',
    path: '/v1/dead-letters/:id/raw',
    summary: "Read a dead letter's bytes, unredacted",
    description: 'The read is recorded.',
    query: z.object({ part: choice(['body', 'headers']).optional().describe('Its body, unless headers') }),
    answers: {
      200: { description: 'Its bytes, or its NATS headers', types: ['application/octet-stream', 'application/json'] },
      410: CLOSED,
    },
    async handle(call) {
      await call.answer.reserve(LIMITS.messageBytes);
      const open = await openLetter(call.subject, 410);
      const { body, headers = {} } = await deskFor(call).reveal(open);
      if (call.query.part === 'headers') return { data: headers };
      return call.reply
        .type('application/octet-stream')
        .header('content-disposition', `attachment; filename="${open.id}.bin"`)
        .send(body);
    },
  });

  api.add({
    ...ADMIN,
    method: 'POST',
    path: '/v1/dead-letters/:id/replay',
    summary: 'Store a dead letter, as it is or corrected',
    bytes: { types: ['application/json'], limit: LIMITS.messageBytes, description: 'The corrected message, if any' },
    answers: { ...THE_LETTER, 409: CLOSED, 422: { description: 'It failed again, and stays open' } },
    async handle(call) {
      const open = await openLetter(call.subject, 409);
      const rejection = await deskFor(call).replay(open, corrected(open.original, call.bytes, call.request.headers));
      if (rejection) throw new Problem(422, rejection.message, { reason: rejection.reason });
      return { data: await summaryOf(open.id) };
    },
  });

  api.add({
    ...ADMIN,
    method: 'POST',
    path: '/v1/dead-letters/:id/discard',
    summary: 'Give a dead letter up for good',
    body: z.object({ reason: why }),
    answers: { ...THE_LETTER, 409: CLOSED },
    async handle(call) {
      const { id } = await summaryOf(call.subject);
      if ((await deskFor(call).discard({ id: [id] }, call.body.reason)) === 0) await refuseClosed(id, 409);
      return { data: await summaryOf(id) };
    },
  });

  api.add({
    ...ADMIN,
    method: 'POST',
    path: '/v1/dead-letters/replay',
    summary: 'Replay every open dead letter that matches',
    description: 'A filter may stand in the URL, in the body, or under its filters.',
    query: openFilters,
    body: openFilters.extend({ filters: strict(openFilters.shape).optional() }),
    answers: { 200: { description: 'Each has been tried', schema: z.object({ replayed: z.int(), failed: z.int() }) } },
    async handle(call) {
      const { filters = {}, ...bare } = call.body;
      return deskFor(call).replayAll(merged(call.query, bare, filters));
    },
  });

  api.add({
    ...ADMIN,
    method: 'POST',
    path: '/v1/dead-letters/discard',
    summary: 'Discard every open dead letter that matches',
    body: z.object({ reason: why, filters: strict(openFilters.shape) }),
    answers: { 200: { description: 'They are discarded', schema: z.object({ discarded: z.int() }) } },
    handle: async (call) => ({ discarded: await deskFor(call).discard(call.body.filters, call.body.reason) }),
  });
}
