// JetStream's pull protocol, spoken directly. The client's `fetch` can limit a pull by count or by bytes but not both,
// and its `consume` goes on pulling while storage is down.
import { BATCH_LIMITS, type MessageSink } from '@annals/ingest';
import { Outage, pause, unlessAborted } from '@annals/runtime';
import { createInbox, type MsgHdrs, type NatsConnection, nanos } from '@nats-io/transport-node';
import { NatsArrival, pulledBytesOf } from './arrival.ts';
import type { Feed } from './discovery.ts';
import type { PullBudget } from './pull-budget.ts';

/** A smaller pull makes a smaller insert, and each insert syncs dozens of files. */
const MESSAGES_PER_PULL = BATCH_LIMITS.messages;
const EXPIRES_MS = 1000;
/** A large pull keeps others waiting. It ends with the last message there is, or soon if another process took them all. */
const WITHOUT_WAITING = { no_wait: true, expires: nanos(100) };
/** A pull on a consumer that is gone, or is changing leader, may get no answer at all. */
const UNANSWERED_MS = EXPIRES_MS + 2000;
/** The status of a pull that waited out its time. */
const EXPIRED = 408;
/** The status of a pull that has too few bytes left for the next message. */
const NEXT_IS_TOO_LARGE = 'Message Size Exceeds MaxBytes';
/** A server's `max_request_batch` is put on every consumer. The other limits are set on one by hand. */
const PAST_A_LIMIT = /^Exceeded MaxRequest(\w+) of (\d+)/;
const DRAIN_MS = 1000;
const REFUSED_PAUSE_MS = 250;

/** What all pulls of one connection share. */
export interface PullContext {
  nats: NatsConnection;
  apiPrefix: string;
  budget: PullBudget;
}

interface PullResult {
  received: number;
  /** `null` if the pull got all that it asked for, or no answer. */
  status: MsgHdrs | null;
}

/** Pulls from one consumer whenever there is room, until the sink's signal or `dropped` aborts. */
export async function pull(
  { nats, apiPrefix, budget }: PullContext,
  { stream, consumer }: Feed,
  sink: MessageSink<string>,
  dropped: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([sink.signal, dropped]);
  const inbox = createInbox();
  let current = { reply: '', received: 0, bytesLeft: 0, ended: Promise.withResolvers<MsgHdrs | null>() };
  let count = 0;
  let batch: number = MESSAGES_PER_PULL;
  let refusal: string | undefined;

  const subscription = nats.subscribe(`${inbox}.*`, {
    callback(error, message) {
      if (error) return;
      if (message.reply) {
        sink.accept(new NatsArrival(message, message.reply));
        current.bytesLeft -= pulledBytesOf(message);
        // The server sends no status after a pull that it has filled exactly.
        if (++current.received === batch || current.bytesLeft === 0) current.ended.resolve(null);
      } else if (message.subject === current.reply) {
        current.ended.resolve(message.headers ?? null);
      }
    },
  });

  /** Gives `null` when it is time to stop. */
  async function pullOnce(isLarge: boolean): Promise<PullResult | null> {
    if (!(await unlessAborted(signal, sink.waitForCapacity()).catch(() => false)) || nats.isClosed()) return null;
    const maxBytes = isLarge ? budget.largeBytes : budget.shareBytes;
    const ended = Promise.withResolvers<MsgHdrs | null>();
    current = { reply: `${inbox}.${count++}`, received: 0, bytesLeft: maxBytes, ended };
    const request = { batch, max_bytes: maxBytes, ...(isLarge ? WITHOUT_WAITING : { expires: nanos(EXPIRES_MS) }) };
    nats.publish(`${apiPrefix}.CONSUMER.MSG.NEXT.${stream.config.name}.${consumer}`, JSON.stringify(request), {
      reply: current.reply,
    });
    // On a slow link the answer may still be on its way, and counts against the budget. A flush returns behind it.
    const giveUp = (): void => ended.resolve(null);
    const timer = setTimeout(() => Promise.race([nats.flush(), nats.closed()]).then(giveUp, giveUp), UNANSWERED_MS);
    const status = await unlessAborted(signal, ended.promise).catch(() => null);
    clearTimeout(timer);
    return { received: current.received, status };
  }

  for (let isLarge = false; !refusal; ) {
    const wasLarge: boolean = isLarge;
    const result: PullResult | null = await (wasLarge ? budget.inTurn(() => pullOnce(true)) : pullOnce(false));
    if (!result) break;
    const { received, status }: PullResult = result;
    isLarge = status?.description === NEXT_IS_TOO_LARGE;
    if (received > 0 || status === null || status.code === EXPIRED || (isLarge && !wasLarge)) continue;
    const [, limit, most] = PAST_A_LIMIT.exec(status.description) ?? [];
    if (limit === 'Batch') batch = Number(most);
    else if (limit) refusal = status.description;
    else await pause(REFUSED_PAUSE_MS, signal);
  }
  // Draining takes in what is already on its way, which would otherwise wait out its ack wait.
  // The client never ends a drain on a connection that has stalled, not even by closing it.
  if (!nats.isClosed()) await unlessAborted(AbortSignal.timeout(DRAIN_MS), subscription.drain()).catch(() => {});
  if (refusal) throw new Outage(`Consumer ${consumer} of stream ${stream.config.name} refuses pulls: ${refusal}`);
}
