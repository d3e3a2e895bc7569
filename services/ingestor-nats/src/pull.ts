// Speaks JetStream's pull protocol directly, because the client's helpers don't fit. Its `fetch` can limit a pull by
// count or by bytes but not by both, and its `consume` keeps pulling while storage is down.
//
// A pull is a request for some messages. The server sends them to our inbox, and then a status if it couldn't fill the
// request. A pull is either ordinary or large: see `PullBudget`.
import { BATCH_LIMITS, type MessageSink } from '@annals/ingest';
import { Outage, pause, unlessAborted } from '@annals/runtime';
import { createInbox, type MsgHdrs, type NatsConnection, nanos } from '@nats-io/transport-node';
import type { ConsumerSpec } from './discovery.ts';
import type { PullBudget } from './pull-budget.ts';
import { countPulledBytes, NatsReceivedMessage } from './received-message.ts';

/** A pull asks for a whole batch. Smaller pulls would make more inserts, and each insert syncs dozens of files. */
const MESSAGES_PER_PULL = BATCH_LIMITS.messages;
const EXPIRES_MS = 1000;
/**
 * Other consumers wait while a large pull runs, so a large pull doesn't wait for new messages. It ends with the last
 * message that is available, or expires quickly if another process has taken them all.
 */
const LARGE_PULL_OPTIONS = { no_wait: true, expires: nanos(100) };
/** A pull on a consumer that is gone, or is changing leader, may get no answer at all. */
const NO_ANSWER_TIMEOUT_MS = EXPIRES_MS + 2000;
/** The status code of a pull that has expired. */
const EXPIRED_STATUS = 408;
/** The status of a pull that has too few bytes left for the next message. */
const NEXT_IS_TOO_LARGE = 'Message Size Exceeds MaxBytes';
/**
 * Matches the status of a pull that exceeds a limit of its consumer. A server applies its `max_request_batch` to every
 * consumer, so we adapt to that limit. Any other limit was set on the consumer by hand, and is reported.
 */
const LIMIT_EXCEEDED = /^Exceeded MaxRequest(\w+) of (\d+)/;
const DRAIN_TIMEOUT_MS = 1000;
const REFUSED_PAUSE_MS = 250;

/** What all pulls of one connection share. */
export interface PullContext {
  nats: NatsConnection;
  apiPrefix: string;
  budget: PullBudget;
}

interface PullResult {
  received: number;
  /** The server's closing status. It is `null` if the pull got all that it asked for, or got no answer. */
  status: MsgHdrs | null;
}

/**
 * Passes one consumer's messages to the sink, pulling whenever it has capacity, until `sink.signal` or `stop` aborts.
 */
export async function pull(
  { nats, apiPrefix, budget }: PullContext,
  { stream, consumerName }: ConsumerSpec,
  sink: MessageSink<string>,
  stop: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([sink.signal, stop]);
  const inbox = createInbox();
  let current = { reply: '', received: 0, bytesLeft: 0, ended: Promise.withResolvers<MsgHdrs | null>() };
  let pullCount = 0;
  let batch: number = MESSAGES_PER_PULL;
  let refusal: string | undefined;

  const subscription = nats.subscribe(`${inbox}.*`, {
    callback(error, message) {
      if (error) return;
      // A message from the stream has a reply subject for its ack. A status has none.
      if (message.reply) {
        sink.accept(new NatsReceivedMessage(message, message.reply));
        current.bytesLeft -= countPulledBytes(message);
        // The server sends no status after a pull that it has filled exactly.
        if (++current.received === batch || current.bytesLeft === 0) current.ended.resolve(null);
      } else if (message.subject === current.reply) {
        current.ended.resolve(message.headers ?? null);
      }
    },
  });

  /** Sends one pull and waits for it to end. Resolves with `null` when it is time to stop. */
  async function pullOnce(isLarge: boolean): Promise<PullResult | null> {
    if (!(await unlessAborted(signal, sink.waitForCapacity()).catch(() => false)) || nats.isClosed()) return null;
    const maxBytes = isLarge ? budget.largeBytes : budget.shareBytes;
    const ended = Promise.withResolvers<MsgHdrs | null>();
    current = { reply: `${inbox}.${pullCount++}`, received: 0, bytesLeft: maxBytes, ended };
    const request = { batch, max_bytes: maxBytes, ...(isLarge ? LARGE_PULL_OPTIONS : { expires: nanos(EXPIRES_MS) }) };
    nats.publish(`${apiPrefix}.CONSUMER.MSG.NEXT.${stream.config.name}.${consumerName}`, JSON.stringify(request), {
      reply: current.reply,
    });
    // On a slow link the messages may still be on their way, and they count against the budget until they arrive. The
    // server answers a flush after what it has already sent, so we flush before we give the pull up.
    const giveUp = (): void => ended.resolve(null);
    const timer = setTimeout(
      () => Promise.race([nats.flush(), nats.closed()]).then(giveUp, giveUp),
      NO_ANSWER_TIMEOUT_MS,
    );
    const status = await unlessAborted(signal, ended.promise).catch(() => null);
    clearTimeout(timer);
    return { received: current.received, status };
  }

  for (let isNextLarge = false; !refusal; ) {
    const wasLarge: boolean = isNextLarge;
    const result: PullResult | null = await (wasLarge ? budget.runLargePull(() => pullOnce(true)) : pullOnce(false));
    if (!result) break;
    const { received, status }: PullResult = result;
    // A message that doesn't fit in an ordinary pull gets a large pull next.
    isNextLarge = status?.description === NEXT_IS_TOO_LARGE;
    const endedNormally = received > 0 || status === null || status.code === EXPIRED_STATUS;
    if (endedNormally || (isNextLarge && !wasLarge)) continue;
    // The server refused the pull. We adapt to a limit on the batch size, and report any other limit as an outage. A
    // refusal that names no limit may be temporary, so we pause and try again.
    const [, limitName, limitValue] = LIMIT_EXCEEDED.exec(status.description) ?? [];
    if (limitName === 'Batch') batch = Number(limitValue);
    else if (limitName) refusal = status.description;
    else await pause(REFUSED_PAUSE_MS, signal);
  }
  // Draining receives the messages that are already on their way. Otherwise they would be redelivered only after their
  // ack wait. It needs a timeout, because the client never ends a drain on a stalled connection, even once that is
  // closed.
  if (!nats.isClosed())
    await unlessAborted(AbortSignal.timeout(DRAIN_TIMEOUT_MS), subscription.drain()).catch(() => {});
  if (refusal) throw new Outage(`Consumer ${consumerName} of stream ${stream.config.name} refuses pulls: ${refusal}`);
}
