import { MIB } from '@annals/record';
import { mapInTurns, Problem, requireToken, type Server } from '@annals/runtime';
import { z } from 'zod';
import type { Storage } from '../storage.ts';
import { quarantineRequest, ROUTES, reportRequest, storeRequest } from './wire.ts';

/** A whole batch, and then the largest message that a bus allows, in base64. */
const BODY_LIMIT = 256 * MIB;

/** Offers storage to other processes. */
export function serveStorage(server: Server, storage: Storage, token: string): void {
  function route<T>(path: string, schema: z.ZodType<T>, call: (request: T) => Promise<unknown>): void {
    server.post(path, { onRequest: requireToken(token), bodyLimit: BODY_LIMIT }, async ({ body }) => {
      const request = schema.safeParse(body);
      if (request.success) return (await call(request.data)) ?? true;
      const field = z.core.toDotPath(request.error.issues[0]?.path ?? []);
      throw new Problem(400, `Storage doesn't understand ${field} of this request. Do all roles run the same version?`);
    });
  }

  route(ROUTES.store, storeRequest, async (deliveries) =>
    storage.store(await mapInTurns(deliveries, (delivery) => storage.pack(delivery))),
  );
  route(ROUTES.quarantine, quarantineRequest, (letters) => storage.quarantine(letters));
  route(ROUTES.report, reportRequest, (report) => storage.report(report));
  route(ROUTES.check, z.null(), () => storage.check());
}
