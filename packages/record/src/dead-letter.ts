import { hash } from 'node:crypto';
import { hashedId, toUuid } from './identity.ts';
import type { Channel, Format } from './record.ts';
import type { Rejection } from './rejection.ts';

/** A message as a bus delivered it. */
export interface Message {
  body: Uint8Array;
  /** With names in lower case. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** The NATS subject. */
  subject?: string | undefined;
  /** When the broker took it, in milliseconds since 1970. */
  brokerTime?: number | undefined;
}

/** A message that can't be stored, with all that is needed to normalise it again. */
export interface DeadLetter {
  channel: Channel;
  /** The subject, topic, queue or table. */
  address: string;
  /** Where on that the message was, in the bus's own terms. */
  position: string;
  format: Format;
  rejection: Rejection;
  /** How often the bus has delivered it. */
  attempts: number;
  original: Message;
  /** The ingestor's settings for redaction and the like, as JSON, so that a replay elsewhere follows them. */
  rules?: string | undefined;
}

/** The same for every delivery of a message. All of it counts, because a re-created stream or topic uses its positions again. */
export function deadLetterId({ channel, address, position, original }: DeadLetter): string {
  const { body, headers = {}, brokerTime } = original;
  const fields = Object.entries(headers).sort();
  return toUuid(hashedId(JSON.stringify([channel, address, position, hash('sha256', body), fields, brokerTime])));
}
