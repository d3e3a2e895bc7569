import { leaveBodiesUnread, leavingSignal, Problem, readBody, requireToken, type Server } from '@annals/http';
import { MIB } from '@annals/record';
import { mapInTurns } from '@annals/runtime';
import { z } from 'zod';
import type { Storage } from './storage.ts';
import { quarantineRequest, ROUTES, reportRequest, storeRequest } from './wire.ts';

/** A whole batch, and then the largest message that a bus allows, in base64. */
const BODY_LIMIT = 256 * MIB;
/** A body is held as bytes, as text and as records at once. */
const BODY_WEIGHT = 2;

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new Problem(400, 'The body is not JSON');
  }
}

/** Offers storage to other processes. */
export function serveStorage(server: Server, storage: Storage, token: string): void {
  function route<T>(path: string, schema: z.ZodType<T>, call: (request: T) => Promise<unknown>): void {
    server.register(async (scope) => {
      leaveBodiesUnread(scope);
      scope.post(path, { onRequest: requireToken(token) }, async (request, reply) => {
        const rules = { party: 'other roles', limit: BODY_LIMIT, weight: BODY_WEIGHT, signal: leavingSignal(reply) };
        using body = await readBody(request, rules);
        const parsed = schema.safeParse(parseJson(body.bytes));
        if (parsed.success) return (await call(parsed.data)) ?? true;
        const field = z.core.toDotPath(parsed.error.issues[0]?.path ?? []);
        throw new Problem(
          400,
          `Storage doesn't understand ${field} of this request. Do all roles run the same version?`,
        );
      });
    });
  }

  route(ROUTES.store, storeRequest, async (deliveries) =>
    storage.store(await mapInTurns(deliveries, (delivery) => storage.pack(delivery))),
  );
  route(ROUTES.quarantine, quarantineRequest, (letters) => storage.quarantine(letters));
  route(ROUTES.report, reportRequest, (report) => storage.report(report));
  route(ROUTES.check, z.null(), () => storage.check());
}
