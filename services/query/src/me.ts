import type { Api } from '@annals/http';
import { SCOPES } from '@annals/runtime';
import { z } from 'zod';

export function addMeRoute(api: Api): void {
  api.add({
    method: 'GET',
    path: '/v1/me',
    needs: 'token',
    summary: 'Who this token is, and what it may do',
    answers: {
      200: {
        description: 'Its scopes, with all that audit:admin implies, and its tenant',
        schema: z.object({
          kind: z.enum(['admin', 'key', 'jwt']),
          id: z.string(),
          name: z.string().nullable(),
          scopes: z.array(z.enum(SCOPES)),
          tenantId: z.string().nullable(),
        }),
      },
    },
    handle: async ({ caller }) => caller,
  });
}
