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
    const route = (): string | undefined => request.route && `${request.baseUrl ?? ''}${request.route.path}`;
    const visit = capture.begin(request, request, response, route);
    // Express has no hook before an answer, so the answer's end waits instead.
    const end = response.end.bind(response);
    response.end = (...values: unknown[]): ServerResponse => {
      const send = (): ServerResponse => Reflect.apply(end, response, values);
      if (!visit.isOwing) return send();
      // From here on the host must see the answer as given, or an error handler would give another.
      if (!response.headersSent) response.writeHead(response.statusCode);
      visit
        .finish(response.statusCode)
        .then(send)
        .catch((error: Error) => response.destroy(error));
      return response;
    };
    visit.run(next);
  };
}
