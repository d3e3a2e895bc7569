// JetStream's pull protocol, spoken directly. The client's `fetch` can limit a pull by count or by bytes but not both,
// and its `consume` goes on pulling while storage is down.
import { BATCH, type Intake } from '@annals/ingest';
import { Outage, pause, unlessAborted } from '@annals/runtime';
import { createInbox, type MsgHdrs, type NatsConnection, nanos } from '@nats-io/transport-node';
import { NatsArrival } from './arrival.ts';
import type { Feed } from './discovery.ts';

/** A smaller pull makes a smaller insert, and each insert syncs dozens of files. */
const MESSAGES_A_PULL = BATCH.messages;
/** What the pulls of all consumers may bring in at once. */
export const PULL_BYTES = 8 * 2 ** 20;
/** A pull must have room for the largest payload, with its subject and reply. */
export const FRAMING_BYTES = 8192;
const EXPIRES_MS = 1000;
/** A pull on a consumer that is gone, or is changing leader, may get no answer at all. */
const UNANSWERED_MS = EXPIRES_MS + 2000;
/** The status of a pull that waited out its time. */
const EXPIRED = 408;
/** A server's `max_request_batch` is put on every consumer. The other limits are set on one by hand. */
const PAST_A_LIMIT = /^Exceeded MaxRequest(\w+) of (\d+)/;
const DRAIN_MS = 1000;
const REFUSED_PAUSE_MS = 250;

/** Pulls from one consumer whenever there is room, until the intake's signal or `dropped` aborts. */
export async function pull(
  nats: NatsConnection,
  { stream, consumer }: Feed,
  maxBytes: () => number,
  intake: Intake<string>,
  dropped: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([intake.signal, dropped]);
  const inbox = createInbox();
  let current = { reply: '', received: 0, ended: Promise.withResolvers<MsgHdrs | null>() };
  let batch: number = MESSAGES_A_PULL;
  let refusal: string | undefined;

  const subscription = nats.subscribe(`${inbox}.*`, {
    callback(error, message) {
      if (error) return;
      if (message.reply) {
        intake.accept(new NatsArrival(message, message.reply));
        if (++current.received === batch) current.ended.resolve(null);
      } else if (message.subject === current.reply) {
        current.ended.resolve(message.headers ?? null);
      }
    },
  });

  for (let count = 0; (await unlessAborted(signal, intake.room()).catch(() => false)) && !nats.isClosed(); count++) {
    current = { reply: `${inbox}.${count}`, received: 0, ended: Promise.withResolvers() };
    const request = { batch, max_bytes: maxBytes(), expires: nanos(EXPIRES_MS) };
    nats.publish(`$JS.API.CONSUMER.MSG.NEXT.${stream.config.name}.${consumer}`, JSON.stringify(request), {
      reply: current.reply,
    });
    const timer = setTimeout(current.ended.resolve, UNANSWERED_MS, null);
    const status = await unlessAborted(signal, current.ended.promise).catch(() => null);
    clearTimeout(timer);
    if (current.received > 0 || status === null || status.code === EXPIRED) continue;
    const [, limit, most] = PAST_A_LIMIT.exec(status.description) ?? [];
    if (limit === 'Batch') batch = Number(most);
    else if (limit) refusal = status.description;
    else await pause(REFUSED_PAUSE_MS, signal);
    if (refusal) break;
  }
  // Draining takes in what is already on its way, which would otherwise wait out its ack wait.
  // The client never ends a drain on a connection that has stalled, not even by closing it.
  if (!nats.isClosed()) await unlessAborted(AbortSignal.timeout(DRAIN_MS), subscription.drain()).catch(() => {});
  if (refusal) throw new Outage(`Consumer ${consumer} of stream ${stream.config.name} refuses pulls: ${refusal}`);
}
