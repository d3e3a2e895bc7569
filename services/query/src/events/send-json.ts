// Sends JSON answers whose rows are already rendered, within the memory budget for answers.
import type { BodyParts, Call } from '@annals/http';
import type { FastifyReply } from 'fastify';

export const JSON_TYPE = 'application/json; charset=utf-8';

export const interleaveCommas = (items: readonly string[]): string[] => items.flatMap((item) => [',', item]).slice(1);

export function sendJson({ reply, responseMemory }: Call, parts: BodyParts): FastifyReply {
  return reply.type(JSON_TYPE).send(responseMemory.body(parts));
}

/** `members` is the JSON of the page's other members, with no braces. */
export function sendPage(call: Call, rows: readonly string[], members: string): FastifyReply {
  return sendJson(call, ['{"data":[', ...interleaveCommas(rows), `],${members}}`]);
}
