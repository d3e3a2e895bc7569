import type { Arrival } from '@annals/ingest';
import type { Msg } from '@nats-io/transport-node';

function headersOf({ headers }: Msg): Record<string, string> | undefined {
  return headers && Object.fromEntries(headers.keys().map((name) => [name.toLowerCase(), headers.get(name)]));
}

/**
 * A message's receipt is its reply subject, which also tells where it stands:
 * `$JS.ACK.[domain.account.]stream.consumer.deliveries.sequence.consumerSequence.nanoseconds.pending`.
 */
export function arrivalOf(message: Msg, reply: string): Arrival<string> {
  const tokens = reply.split('.');
  const [stream, , deliveries, sequence, , nanoseconds = ''] = tokens.slice(tokens.length === 9 ? 2 : 4);
  const { subject } = message;
  return {
    message: { body: message.data, headers: headersOf(message), subject, brokerTime: Number(nanoseconds.slice(0, -6)) },
    address: subject,
    position: `${stream}:${sequence}`,
    attempts: Number(deliveries),
    receipt: reply,
  };
}
