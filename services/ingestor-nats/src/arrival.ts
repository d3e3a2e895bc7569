import type { Arrival } from '@annals/ingest';
import { CHECKPOINT_SUBJECT } from '@annals/own-events';
import type { Msg } from '@nats-io/transport-node';

/** What the client keeps of a message as it came. */
interface Undecoded {
  _msg: { hdr: number };
  _rdata: Uint8Array;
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
export function arrivalOf(message: Msg, reply: string): Arrival<string> {
  const tokens = reply.split('.');
  const [stream, , deliveries, sequence, , nanoseconds = ''] = tokens.slice(tokens.length === 9 ? 2 : 4);
  const { subject } = message;
  const brokerTime = Number(nanoseconds.slice(0, -6));
  return {
    message:
      subject === CHECKPOINT_SUBJECT ? null : { body: message.data, headers: headersOf(message), subject, brokerTime },
    address: subject,
    position: `${stream}:${sequence}`,
    attempts: Number(deliveries),
    receipt: reply,
  };
}
