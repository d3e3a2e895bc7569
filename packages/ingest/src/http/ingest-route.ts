import { setImmediate as nextTurn } from 'node:timers/promises';
import { normalise, type Rules } from '@annals/formats';
import { FORMATS, type Format, type Message, MIB, type Rejection, trim } from '@annals/record';
import { type Context, NO_PARAMETERS, Problem, parametersOf, requireToken, type Server } from '@annals/runtime';
import { BATCH, weightOf } from '../batch-size.ts';
import { rulesOf } from '../rules.ts';
import type { Delivery, Storage } from '../storage.ts';
import { messagesIn } from './split.ts';

const BODY_LIMIT = 32 * MIB;
/** More than 32 MiB of valid messages can hold. It bounds the list of rejects that a body of junk would get. */
const MAX_MESSAGES = 500_000;
/** Other requests get a turn after this many messages. */
const MESSAGES_A_TURN = 1000;

interface Outcome {
  accepted: number;
  rejected: (Rejection & { index: number })[];
}

/** Works a batch at a time, so that a large body is never all in memory as records. */
async function ingest(format: Format, messages: Iterable<Message>, rules: Rules, storage: Storage): Promise<Outcome> {
  const rejections: (Rejection | null)[] = [];
  let batch: { index: number; delivery: Delivery }[] = [];
  let weight = 0;

  async function flush(): Promise<void> {
    const answers = await storage.store(batch.map(({ delivery }) => delivery));
    for (const [at, { index }] of batch.entries()) rejections[index] ??= answers[at] ?? null;
    batch = [];
    weight = 0;
  }

  for (const message of messages) {
    const { records, rejection } = normalise(format, message, rules);
    const index = rejections.push(rejection) - 1;
    if (records.length > 0) {
      batch.push({ index, delivery: { channel: 'http', address: null, records } });
      weight += weightOf(message, records);
    }
    if (batch.length >= BATCH.messages || weight >= BATCH.bytes) await flush();
    else if (rejections.length % MESSAGES_A_TURN === 0) await nextTurn();
  }
  if (batch.length > 0) await flush();
  const rejected = rejections.flatMap((rejection, index) => (rejection ? [{ index, ...rejection }] : []));
  return { accepted: rejections.length - rejected.length, rejected };
}

/** `POST /v1/ingest/{format}`. Rejects go back to the caller, not to quarantine. */
export function serveIngest(server: Server, storage: Storage, adminToken: string, { settings }: Context): void {
  const rules = rulesOf(settings);
  server.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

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

        const outcome = await ingest(format, messages(), rules, storage);
        const { accepted, rejected } = outcome;
        if (accepted + rejected.length === 0 && trim(body).length === 0) throw new Problem(400, 'The body is empty');
        return reply.code(rejected.length === 0 ? 200 : accepted > 0 ? 207 : 422).send(outcome);
      },
    );
  });
}
