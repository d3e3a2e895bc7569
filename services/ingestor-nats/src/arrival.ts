import type { ReceivedMessage } from '@annals/ingest';
import { CHECKPOINT_SUBJECT } from '@annals/own-events';
import { type Message, remember } from '@annals/record';
import type { Msg } from '@nats-io/transport-node';

/** A server may add a token after `pending`. Of the last three, only the time is this long. */
const MILLISECONDS = /\.(\d{13})\d{6}\.\d+(?:\.[^.]*)?$/;

/** Many messages share a subject, and then its text too. */
const once = remember((subject) => subject);

/** What the client keeps of a message as it came. */
interface Undecoded {
  _msg: { hdr: number; subject: Uint8Array; reply?: Uint8Array };
  _rdata: Uint8Array;
}

/** What the server counts a message as, against a pull's `max_bytes`. */
export function pulledBytesOf(message: Msg): number {
  const { _msg: frame, _rdata: bytes } = message as unknown as Undecoded;
  return frame.subject.length + (frame.reply?.length ?? 0) + bytes.length;
}

/** The client's own `headers` throws at a name that the server accepts, such as one with a space, and so ends the connection. */
function headersOf(message: Msg): Record<string, string> | undefined {
  const { _msg: frame, _rdata: bytes } = message as unknown as Undecoded;
  if (frame.hdr < 0) return undefined;
  const lines = Buffer.from(bytes.buffer, bytes.byteOffset, frame.hdr).toString().split('\r\n').slice(1);
  const fields = lines.flatMap((line): [string, string][] => {
    const colon = line.indexOf(':');
    return colon > 0 ? [[line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()]] : [];
  });
  // Of a name that is repeated, the first value counts.
  return Object.fromEntries(fields.reverse());
}

/**
 * A message's receipt is its reply subject, which also tells where it stands:
 * `$JS.ACK.[domain.account.]stream.consumer.deliveries.sequence.consumerSequence.nanoseconds.pending`.
 */
export class NatsArrival implements ReceivedMessage<string> {
  readonly message: Message | null;
  readonly address: string;
  readonly ackHandle: string;

  constructor(message: Msg, reply: string) {
    const subject = once(message.subject);
    const brokerTime = Number(MILLISECONDS.exec(reply)?.[1]);
    this.message =
      subject === CHECKPOINT_SUBJECT ? null : { body: message.data, headers: headersOf(message), subject, brokerTime };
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

  /** Only a dead letter needs these. */
  get #tokens(): string[] {
    const tokens = this.ackHandle.split('.');
    return tokens.slice(tokens.length === 9 ? 2 : 4);
  }
}
