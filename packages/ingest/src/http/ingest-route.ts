import { type Api, type Caller, Problem } from '@annals/http';
import { FORMATS, type Format, type Message, MIB, REASONS, trim } from '@annals/record';
import { type Context, mapInTurns } from '@annals/runtime';
import { z } from 'zod';
import type { Decoder } from '../decoder.ts';
import type { Pipeline } from '../loop/loop.ts';
import { Reporter } from '../status/reporter.ts';
import { storeMessages } from '../store-messages.ts';
import { messagesIn } from './split.ts';

const BODY_LIMIT = 32 * MIB;
/** More than 32 MiB of valid messages can hold. It bounds the list of rejects that a body of junk would get. */
const MAX_MESSAGES = 500_000;
const NOTHING_WAITS = { fault: null, warnings: [], lag: null, oldestUnsettledAt: null };

const outcome = z.object({
  accepted: z.int(),
  rejected: z.array(
    z.object({ index: z.int().describe('Counts messages from 0'), reason: z.enum(REASONS), message: z.string() }),
  ),
});

/** It looks at every message first, so that a request which is refused has stored nothing. */
async function checkTenant(
  format: Format,
  messages: Iterable<Message>,
  decoder: Decoder,
  tenantId: string,
): Promise<void> {
  await mapInTurns(messages, (message, index) => {
    const read = decoder.read(format, message);
    if (read.pointer)
      throw new Problem(403, `Message ${index} points into a payload store, which all tenants share`, { index });
    if (read.records.some(({ facts }) => facts.tenantId !== null && facts.tenantId !== tenantId)) {
      throw new Problem(403, `Message ${index} is of another tenant than this token is bound to`, { index });
    }
  });
}

/** Rejects go back to the caller, not to quarantine. Returns the work of reporting on the route as a source. */
export function addIngestRoute(api: Api, pipeline: Pipeline, context: Context): (stop: AbortSignal) => Promise<void> {
  const reporter = new Reporter('http', '/v1/ingest', () => NOTHING_WAITS, pipeline, context);
  const { counters } = reporter;

  async function ingest(
    format: Format,
    messages: Generator<Message>,
    { tenantId, scopes }: Caller,
  ): Promise<z.output<typeof outcome>> {
    // Otherwise a sender could revise the record of what it has read or exported.
    const barred =
      tenantId === null && scopes.includes('audit:admin') ? undefined : context.settings.ANNALS_EVENT_SOURCE;
    let received = 0;
    let accepted = 0;
    const submissions = messages.map((message) => {
      received++;
      counters.received();
      return { format, message, channel: 'http' as const, address: null, tenantId, barred };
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

  api.add({
    method: 'POST',
    path: '/v1/ingest/:format',
    needs: 'audit:write',
    summary: 'Store messages',
    description: 'It answers once their rows are on disk. Sending the same again is safe.',
    subject: z.enum(FORMATS),
    bytes: {
      types: ['application/json', 'application/x-ndjson'],
      limit: BODY_LIMIT,
      description: 'One message, a JSON array, or NDJSON, up to 32 MiB',
    },
    answers: {
      200: { description: 'All were stored', schema: outcome },
      207: { description: 'Some were rejected', schema: outcome },
      415: { description: 'The body is compressed' },
      422: { description: 'All were rejected', schema: outcome },
    },
    async handle({ caller, subject, bytes, request: { headers }, reply }) {
      const format = FORMATS.find((known) => known === subject);
      if (!format) throw new Problem(404, `There is no such format. The formats are ${FORMATS.join(', ')}`);
      if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
        throw new Problem(415, 'Send the body uncompressed, with no Content-Encoding');
      }
      const messages = (): Generator<Message> => messagesIn(format, headers, bytes);
      if (!messages().drop(MAX_MESSAGES).next().done) {
        throw new Problem(413, `The body holds more than ${MAX_MESSAGES.toLocaleString('en')} messages`);
      }
      if (caller.tenantId !== null) await checkTenant(format, messages(), pipeline.decoder, caller.tenantId);

      const { accepted, rejected } = await ingest(format, messages(), caller);
      if (accepted + rejected.length === 0 && trim(bytes).length === 0) throw new Problem(400, 'The body is empty');
      return reply.code(rejected.length === 0 ? 200 : accepted > 0 ? 207 : 422).send({ accepted, rejected });
    },
  });
  return (stop) => reporter.run(stop);
}
