import type { ReceivedMessage } from '@annals/ingest';
import { CHECKPOINT_SUBJECT } from '@annals/own-events';
import { memoize, type RawMessage } from '@annals/record';
import type { Msg } from '@nats-io/transport-node';

/**
 * Captures the milliseconds of the timestamp in a reply subject. A server may add a token after `pending`, so the
 * pattern goes by length: of the last three tokens, only the timestamp has 19 digits.
 */
const TIMESTAMP_MS = /\.(\d{13})\d{6}\.\d+(?:\.[^.]*)?$/;

/** Lets messages that have the same subject share one string in memory. */
const internSubject = memoize((subject) => subject);

/** The private fields in which the NATS client keeps a message as it came off the wire. */
interface ClientInternals {
  _msg: { hdr: number; subject: Uint8Array; reply?: Uint8Array };
  _rdata: Uint8Array;
}

/** Returns the size that the server counts against a pull's `max_bytes` for this message. */
export function countPulledBytes(message: Msg): number {
  const { _msg: frame, _rdata: bytes } = message as unknown as ClientInternals;
  return frame.subject.length + (frame.reply?.length ?? 0) + bytes.length;
}

/**
 * Parses the headers from the raw bytes. The client's own `headers` getter throws on some names that the server
 * accepts, such as a name with a space, and that would end the connection.
 */
function parseHeaders(message: Msg): Record<string, string> | undefined {
  const { _msg: frame, _rdata: bytes } = message as unknown as ClientInternals;
  if (frame.hdr < 0) return undefined;
  const lines = Buffer.from(bytes.buffer, bytes.byteOffset, frame.hdr).toString().split('\r\n').slice(1);
  const fields = lines.flatMap((line): [string, string][] => {
    const colon = line.indexOf(':');
    return colon > 0 ? [[line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()]] : [];
  });
  // If a name is repeated, its first value wins.
  return Object.fromEntries(fields.reverse());
}

/**
 * A JetStream message, in the shape that the delivery loop takes. Its ack handle is its reply subject, which also gives
 * its position, its number of deliveries and its time:
 * `$JS.ACK.[domain.account.]stream.consumer.deliveries.sequence.consumerSequence.nanoseconds.pending`.
 */
export class NatsReceivedMessage implements ReceivedMessage<string> {
  readonly message: RawMessage | null;
  readonly address: string;
  readonly ackHandle: string;

  constructor(message: Msg, reply: string) {
    const subject = internSubject(message.subject);
    const brokerTime = Number(TIMESTAMP_MS.exec(reply)?.[1]);
    // Annals' own checkpoints are not events, so the loop skips and acks them.
    this.message =
      subject === CHECKPOINT_SUBJECT
        ? null
        : { body: message.data, headers: parseHeaders(message), subject, brokerTime };
    this.address = subject;
    this.ackHandle = reply;
  }

  get position(): string {
    const [stream, , , sequence] = this.#tokens;
    return `${stream}:${sequence}`;
  }

  get attempts(): number {
    return Number(this.#tokens[2]);
  }

  /** The reply subject's tokens, from `stream` on. They are split on demand, because only a dead letter needs them. */
  get #tokens(): string[] {
    const tokens = this.ackHandle.split('.');
    return tokens.slice(tokens.length === 9 ? 2 : 4);
  }
}
