import { type Api, type Caller, Problem } from '@annals/http';
import { FORMATS, type Format, MIB, type RawMessage, REJECTION_REASONS, trim } from '@annals/record';
import { type Context, mapInTicks } from '@annals/runtime';
import { z } from 'zod';
import type { Decoder } from '../decoder.ts';
import type { Pipeline } from '../loop/dependencies.ts';
import { SourceReporter } from '../status/reporter.ts';
import { type Submission, storeMessages } from '../store-messages.ts';
import { splitRequest } from './request-messages.ts';

const MAX_BODY_BYTES = 32 * MIB;
/** No body of valid messages reaches this limit. It bounds the list of rejections that a body of junk would get. */
const MAX_MESSAGES = 500_000;
/** HTTP has no backlog and no connection to lose, so its status as a source never changes. */
const CONSTANT_STATUS = { fault: null, warnings: [], lag: null, oldestUnsettledAt: null };

const ingestResult = z.object({
  accepted: z.int(),
  rejected: z.array(
    z.object({
      index: z.int().describe('Counts messages from 0'),
      reason: z.enum(REJECTION_REASONS),
      message: z.string(),
    }),
  ),
});

/**
 * Throws a 403 if any message reaches outside the tenant that the token is bound to. It runs before anything is stored,
 * so that a refused request stores nothing.
 */
async function checkTenant(
  format: Format,
  messages: Iterable<RawMessage>,
  decoder: Decoder,
  tenantId: string,
): Promise<void> {
  await mapInTicks(messages, (message, index) => {
    const decoded = decoder.read(format, message);
    if (decoded.pointer)
      throw new Problem(403, `Message ${index} points into a payload store, which all tenants share`, { index });
    if (decoded.records.some(({ facts }) => facts.tenantId !== null && facts.tenantId !== tenantId)) {
      throw new Problem(403, `Message ${index} is of another tenant than this token is bound to`, { index });
    }
  });
}

/**
 * Adds `POST /v1/ingest/:format`. A rejected message is reported to the caller, and makes no dead letter.
 * Returns a background task, which reports the route to storage as the source `http` until it is stopped.
 */
export function addIngestRoute(api: Api, pipeline: Pipeline, context: Context): (stop: AbortSignal) => Promise<void> {
  const reporter = new SourceReporter('http', '/v1/ingest', () => CONSTANT_STATUS, pipeline, context);
  const { counters } = reporter;

  async function ingest(
    format: Format,
    messages: Generator<RawMessage>,
    { tenantId, scopes }: Caller,
  ): Promise<z.output<typeof ingestResult>> {
    // Only an admin who is bound to no tenant may write as Annals itself. Otherwise a sender could revise the events
    // that record what the sender has read or exported.
    const forbiddenProducer =
      tenantId === null && scopes.includes('audit:admin') ? undefined : context.settings.ANNALS_EVENT_SOURCE;
    let received = 0;
    let accepted = 0;
    const submissions = messages.map((message): Submission => {
      received++;
      counters.countReceived();
      return { format, message, channel: 'http', address: null, tenantId, forbiddenProducer };
    });
    try {
      const rejections = await storeMessages(submissions, pipeline.decoder, pipeline.storage);
      const rejected = rejections.flatMap((rejection, index) => (rejection ? [{ index, ...rejection }] : []));
      accepted = received - rejected.length;
      return { accepted, rejected };
    } finally {
      counters.countOutcome('stored', accepted);
      counters.countOutcome('handed_back', received - accepted);
    }
  }

  api.add({
    method: 'POST',
    path: '/v1/ingest/:format',
    needs: 'audit:write',
    summary: 'Store messages',
    description: 'It answers once their rows are on disk. Sending the same again is safe.',
    pathParameter: z.enum(FORMATS),
    bytes: {
      types: ['application/json', 'application/x-ndjson'],
      limit: MAX_BODY_BYTES,
      description: 'One message, a JSON array, or NDJSON, up to 32 MiB',
    },
    responses: {
      200: { description: 'All were stored', schema: ingestResult },
      207: { description: 'Some were rejected', schema: ingestResult },
      415: { description: 'The body is compressed' },
      422: { description: 'All were rejected', schema: ingestResult },
    },
    async handle({ caller, pathParameter: formatName, bytes, request: { headers }, reply }) {
      const format = FORMATS.find((known) => known === formatName);
      if (!format) throw new Problem(404, `There is no such format. The formats are ${FORMATS.join(', ')}`);
      if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
        throw new Problem(415, 'Send the body uncompressed, with no Content-Encoding');
      }
      // The body is split again for each pass, so that its messages are never all held in a list.
      const messages = (): Generator<RawMessage> => splitRequest(format, headers, bytes);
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
