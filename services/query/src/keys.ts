import { randomUUID } from 'node:crypto';
import { toParameter } from '@annals/filter';
import { type Api, type Call, Problem } from '@annals/http';
import { generateKeyToken } from '@annals/http/access';
import type { EventNames, OwnEvent } from '@annals/own-events';
import { fromUuid } from '@annals/record';
import { choice, SCOPES } from '@annals/runtime';
import { type ApiKey, addKey, listKeys, type Postgres, revokeKey } from '@annals/store';
import { z } from 'zod';
import { buildAuditEvent } from './deeds.ts';
import { ADMIN, shortText, time } from './parameters.ts';

const LAST_TIME = Date.UTC(9999, 0);

const scopes = z.array(choice(SCOPES), 'must be a list').min(1, 'must not be empty');
const key = z.object({
  id: z.uuid(),
  name: z.string(),
  scopes,
  tenantId: z.string().nullable(),
  expiresAt: time.nullable(),
  createdAt: time,
  createdBy: z.string(),
});
const wanted = z.object({
  name: shortText.describe('What it is for'),
  scopes,
  tenantId: shortText.nullish().describe('The only tenant that it may read and write'),
  expiresAt: toParameter
    .refine(
      (at) => at === undefined || (at > Date.now() && at < LAST_TIME),
      'must be in the future, and before the year 9999',
    )
    .nullable()
    .describe('When it stops working. A bare date includes its day'),
});

export function addKeyRoutes(api: Api, postgres: Postgres, names: EventNames): void {
  const eventOf = (call: Call, deed: string, { id, name, scopes, tenantId, expiresAt }: ApiKey): OwnEvent =>
    buildAuditEvent(call, names, {
      name: `audit.api_key.${deed}`,
      tenantId,
      data: { apiKeyId: id, name, scopes, expiresAt },
    });

  api.add({
    ...ADMIN,
    method: 'POST',
    path: '/v1/keys',
    summary: 'Make an API key',
    body: wanted,
    answers: {
      201: { description: 'The key. Its token is shown only this once', schema: key.extend({ token: z.string() }) },
    },
    async handle(call) {
      const { name, scopes, tenantId = null, expiresAt } = call.body;
      const made: ApiKey = {
        id: randomUUID(),
        name,
        scopes: [...new Set(scopes)],
        tenantId,
        expiresAt: expiresAt ? new Date(expiresAt) : null,
        createdAt: new Date(),
        createdBy: call.caller.id,
      };
      const { token, digest } = generateKeyToken();
      await addKey(postgres, made, digest, eventOf(call, 'created', made));
      return call.reply.code(201).send({ ...made, token });
    },
  });

  api.add({
    ...ADMIN,
    method: 'GET',
    path: '/v1/keys',
    summary: 'List the API keys',
    answers: {
      200: { description: 'All that are not revoked, newest first', schema: z.object({ data: z.array(key) }) },
    },
    handle: async () => ({ data: await listKeys(postgres) }),
  });

  api.add({
    ...ADMIN,
    method: 'DELETE',
    path: '/v1/keys/:id',
    summary: 'Revoke an API key',
    answers: { 204: { description: 'Within two seconds, no process accepts it' } },
    async handle(call) {
      const wasThere =
        fromUuid(call.subject) && (await revokeKey(postgres, call.subject, (key) => eventOf(call, 'revoked', key)));
      if (!wasThere) throw new Problem(404, 'No key has this id');
      return call.reply.code(204).send();
    },
  });
}
