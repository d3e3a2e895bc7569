import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Capture } from './capture.ts';
import type { HostRequest } from './request-reader.ts';

export interface ExpressRequest extends IncomingMessage, HostRequest {
  baseUrl?: string;
  route?: { path: unknown };
}

type Middleware = (request: ExpressRequest, response: ServerResponse, next: () => void) => void;

export function expressMiddleware(capture: Capture<ExpressRequest>): Middleware {
  return (request, response, next) => {
    const route = (): string | undefined => {
      const pattern = request.route && `${request.baseUrl ?? ''}${request.route.path}`;
      // Nest answers an unknown path from a catch-all route of its own, which isn't worth recording as the route.
      return response.statusCode === 404 && pattern?.endsWith('*path') ? undefined : pattern;
    };
    capture.begin(request, request, response, route).run(next);
  };
}
