import { FORMATS, type Format, type Message, MIB, type Rejection, trim } from '@annals/record';
import { type Context, NO_PARAMETERS, Problem, parametersOf, requireToken, type Server } from '@annals/runtime';
import type { Pipeline } from '../loop/loop.ts';
import { Reporter } from '../status/reporter.ts';
import { storeMessages } from '../store-messages.ts';
import { messagesIn } from './split.ts';

const BODY_LIMIT = 32 * MIB;
/** More than 32 MiB of valid messages can hold. It bounds the list of rejects that a body of junk would get. */
const MAX_MESSAGES = 500_000;
const NOTHING_WAITS = { fault: null, warnings: [], lag: null, oldestUnsettledAt: null };

interface Outcome {
  accepted: number;
  rejected: (Rejection & { index: number })[];
}

/** Lets a scope's routes take a body of any type, as its bytes. */
export function takeRawBodies(scope: Server): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
}

/** `POST /v1/ingest/{format}`. Rejects go back to the caller, not to quarantine. Returns the work of reporting on it. */
export function serveIngest(
  server: Server,
  pipeline: Pipeline,
  adminToken: string,
  context: Context,
): (stop: AbortSignal) => Promise<void> {
  const reporter = new Reporter('http', '/v1/ingest', () => NOTHING_WAITS, pipeline, context);
  const { counters } = reporter;

  async function ingest(format: Format, messages: Generator<Message>): Promise<Outcome> {
    let received = 0;
    let accepted = 0;
    const submissions = messages.map((message) => {
      received++;
      counters.received();
      return { format, message, channel: 'http' as const, address: null };
    });
    try {
      const rejections = await storeMessages(submissions, pipeline.decoder, pipeline.storage);
      const rejected = rejections.flatMap((rejection, index) => (rejection ? [{ index, ...rejection }] : []));
      accepted = received - rejected.length;
      return { accepted, rejected };
    } finally {
      counters.ended('stored', accepted);
      counters.ended('handed_back', received - accepted);
    }
  }

  server.register(async (scope) => {
    takeRawBodies(scope);
    scope.post<{ Params: { format: string }; Body: Buffer | undefined }>(
      '/v1/ingest/:format',
      { onRequest: requireToken(adminToken), bodyLimit: BODY_LIMIT },
      async (request, reply) => {
        const { headers, params, body = Buffer.alloc(0) } = request;
        const format = FORMATS.find((known) => known === params.format);
        if (!format) throw new Problem(404, `There is no such format. The formats are ${FORMATS.join(', ')}`);
        parametersOf(request, NO_PARAMETERS);
        if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
          throw new Problem(415, 'Send the body uncompressed, with no Content-Encoding');
        }
        const messages = (): Generator<Message> => messagesIn(format, headers, body);
        if (!messages().drop(MAX_MESSAGES).next().done) {
          throw new Problem(413, `The body holds more than ${MAX_MESSAGES.toLocaleString('en')} messages`);
        }

        const outcome = await ingest(format, messages());
        const { accepted, rejected } = outcome;
        if (accepted + rejected.length === 0 && trim(body).length === 0) throw new Problem(400, 'The body is empty');
        return reply.code(rejected.length === 0 ? 200 : accepted > 0 ? 207 : 422).send(outcome);
      },
    );
  });
  return (stop) => reporter.run(stop);
}
