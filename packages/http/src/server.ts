import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Context } from '@annals/runtime';
import { describeError, FairBudget, getErrorCode, getStackFrames, Outage, Refusal, StartError } from '@annals/runtime';
import { type FastifyInstance, type FastifyReply, type FastifyRequest, fastify } from 'fastify';
import { ANSWER_BUDGETS, type AnswerBudgets } from './answer-memory.ts';
import { ANSWER_MEMORY, MemoryBudget, REQUEST_MEMORY } from './memory-budget.ts';
import { PROBLEM_TYPE, Problem, refusalToProblem, sendProblem } from './problem.ts';
import { REQUEST_BUDGET } from './request-body.ts';

export type Server = FastifyInstance;

/** Room for a cursor and several filters on ids of the greatest length. */
const MAX_HEADER_BYTES = 64 * 1024;
/** For a request to arrive, as in Node. Fastify sets no limit, so half a body would be kept for ever. */
const REQUEST_MS = 300_000;
/** The bytes of answers that may wait on disk for slow clients. */
const ANSWER_DISK = { total: 2 ** 30, perParty: 2 ** 29 };
const METHODS = ['GET', 'POST', 'PUT', 'DELETE'];

const NOT_HTTP = new Problem(
  400,
  'The request is not valid HTTP. In a URL, percent-encode spaces and what is not ASCII',
);
const REFUSALS: Record<string, Problem> = {
  HPE_HEADER_OVERFLOW: new Problem(431, `The URL and headers are larger than ${MAX_HEADER_BYTES / 1024} KiB`),
  ERR_HTTP_REQUEST_TIMEOUT: new Problem(408, 'The request took too long to arrive'),
};

function problemOf(error: unknown): Problem | null {
  if (error instanceof Problem) return error;
  if (error instanceof Refusal) return refusalToProblem(error);
  if (error instanceof Outage) return new Problem(503, error.message);
  const isCallers = error instanceof Error && 'statusCode' in error && Number(error.statusCode) < 500;
  return isCallers ? new Problem(Number(error.statusCode), error.message) : null;
}

/** Answers a request that Node itself refused. */
function refuse(error: Error, socket: Duplex): void {
  const problem = REFUSALS[getErrorCode(error) ?? ''] ?? NOT_HTTP;
  const head = `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\nContent-Type: ${PROBLEM_TYPE}`;
  if (socket.writable) socket.write(`${head}\r\nConnection: close\r\n\r\n${JSON.stringify(problem)}`);
  socket.destroy();
}

/** The process's one HTTP server. */
export function createServer(
  { log, settings }: Context,
  memory = { requests: REQUEST_MEMORY, answers: ANSWER_MEMORY },
): Server {
  function answerError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const problem = problemOf(error);
    if (!problem) {
      log.error(
        { route: request.routeOptions.url, error: describeError(error), at: getStackFrames(error) },
        'A route failed',
      );
    }
    // Closing at once would reset a caller that is still sending, before it has read why.
    if (problem?.status === 413) reply.removeHeader('connection');
    sendProblem(reply, problem ?? new Problem(500, 'Annals failed. Its log says where'));
  }

  const server = fastify({
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    requestTimeout: REQUEST_MS,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: MAX_HEADER_BYTES },
    // While it stops, it answers as ever and closes each connection after that.
    return503OnClosing: false,
    frameworkErrors: answerError,
    clientErrorHandler: refuse,
  });
  server.decorate(REQUEST_BUDGET, new MemoryBudget(memory.requests));
  server.decorate<AnswerBudgets>(ANSWER_BUDGETS, {
    memory: new MemoryBudget(memory.answers),
    disk: new FairBudget(ANSWER_DISK),
    folder: settings.ANNALS_DATA_DIR,
  });
  server.setErrorHandler(answerError);
  server.setNotFoundHandler((request, reply) => {
    const [url = ''] = request.url.split('?', 1);
    const allowed = METHODS.filter((method) => server.findRoute({ method, url })).join(', ');
    if (!allowed) throw new Problem(404, `This process has no route ${request.method} ${url}`);
    reply.header('allow', allowed);
    throw new Problem(405, `${url} takes ${allowed}`);
  });
  server.addHook('onSend', async (_request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    if (!reply.hasHeader('cache-control')) reply.header('cache-control', 'no-store');
  });
  // Closing ends only the connections that are idle at that moment. A caller could keep any other open for a minute.
  server.addHook('onResponse', async () => {
    if (!server.server.listening) server.server.closeIdleConnections();
  });

  return server;
}

/** Starts listening, and returns the URL. */
export async function listen(server: Server, { settings }: Context): Promise<string> {
  const { ANNALS_HOST: host, ANNALS_PORT: port } = settings;
  await server.ready();
  try {
    return await server.listen({ host, port });
  } catch (error) {
    const code = describeError(error);
    if (code === 'EADDRINUSE') throw new StartError(`ANNALS_PORT ${port} is already in use`);
    if (code === 'EACCES') throw new StartError(`ANNALS_PORT ${port} is not open to this user`);
    throw new StartError(`ANNALS_HOST is no address of this machine (${code})`);
  }
}
