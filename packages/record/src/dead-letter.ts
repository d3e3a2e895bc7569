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
  /** The subject, topic or queue. */
  address: string;
  /** Where on that the message was, in the bus's own terms. */
  position: string;
  format: Format;
  rejection: Rejection;
  /** How often the bus has delivered it. */
  attempts: number;
  original: Message;
}

/** The same for every delivery of a message. The bytes count because a re-created topic uses its positions again. */
export function deadLetterId({ channel, address, position, original }: DeadLetter): string {
  return toUuid(hashedId(JSON.stringify([channel, address, position, hash('sha256', original.body)])));
}
