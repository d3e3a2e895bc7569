// The entry point of decoding: chooses the decoder for a message's format, and turns its errors into rejections.
import {
  type AuditRecord,
  type Format,
  LIMITS,
  MIB,
  parseJson,
  type RawMessage,
  Rejected,
  type Rejection,
  splitArray,
  withBudget,
} from '@annals/record';
import { readAudiCommand } from './audi/command.ts';
import { PayloadOffloaded, type PayloadPointer, unwrapCommand } from './audi/unwrap.ts';
import { fromBinaryMode, isBinaryMode } from './cloudevents/binary-mode.ts';
import { readCloudEvent } from './cloudevents/event.ts';
import { readEntityAudited } from './entity-audited.ts';
import { readParsedNative } from './native.ts';
import type { DecodingRules } from './rules.ts';

/** Only a batch of CloudEvents can have several records, or both records and a rejection. */
export interface Normalised {
  records: AuditRecord[];
  rejection: Rejection | null;
  /**
   * Set if the message is only a pointer to the real message. The rejection applies unless the caller fetches the real
   * message and normalises that.
   */
  pointer?: PayloadPointer;
}

/** Decoding of a batch stops after this many bad events, because a bad event costs more to decode than a good one. */
const MAX_BAD_EVENTS = 1000;

function toRejection(error: unknown): Rejection {
  if (error instanceof Rejected) return { reason: error.reason, message: error.message };
  // An unexpected error's message may quote the audit data, so we report only the error's name and the function that
  // threw it.
  const errorName = error instanceof Error ? error.name : 'error';
  const functionName = error instanceof Error ? /\n +at (\S+) \(/.exec(error.stack ?? '')?.[1] : undefined;
  return {
    reason: 'internal_error',
    message: `Normalising threw a ${errorName} in ${functionName ?? 'Annals'}, which is a bug`,
  };
}

/** Decodes a batch of CloudEvents, and keeps its good events. The rejection describes the first bad event. */
function readBatch(events: Iterable<Uint8Array>, message: RawMessage, rules: DecodingRules): Normalised {
  const records: AuditRecord[] = [];
  let firstRejection: Rejection | null = null;
  let badEvents = 0;
  for (const bytes of events) {
    try {
      records.push(readCloudEvent(parseJson(bytes, 'The event'), message, rules));
    } catch (error) {
      const { reason, message: detail } = toRejection(error);
      firstRejection ??= { reason, message: `Event ${records.length} of the batch: ${detail}` };
      if (++badEvents === MAX_BAD_EVENTS) break;
    }
  }
  if (firstRejection && badEvents > 1)
    firstRejection.message += ` (${badEvents === MAX_BAD_EVENTS ? 'at least ' : ''}${badEvents} events are bad)`;
  return { records, rejection: firstRejection };
}

function readMessage(format: Format, message: RawMessage, rules: DecodingRules): AuditRecord {
  if (format === 'cloudevents' && isBinaryMode(message)) return readCloudEvent(fromBinaryMode(message), message, rules);
  const json = parseJson(message.body, 'The message');
  switch (format) {
    case 'cloudevents':
      return readCloudEvent(json, message, rules);
    case 'entity-audited':
      return readEntityAudited(json, rules);
    case 'audi':
      return readAudiCommand(unwrapCommand(json), rules);
    case 'native':
      return readParsedNative(json, rules);
  }
}

/**
 * Turns a message into redacted records, or returns the reason why it can't. This function is pure, and never throws.
 */
export function normalise(format: Format, message: RawMessage, rules: DecodingRules): Normalised {
  try {
    if (message.body.length > LIMITS.messageBytes) {
      throw new Rejected('too_large', `The message is larger than ${LIMITS.messageBytes / MIB} MiB`);
    }
    const batch = format === 'cloudevents' && !isBinaryMode(message) ? splitArray(message.body) : null;
    return withBudget(() =>
      batch ? readBatch(batch, message, rules) : { records: [readMessage(format, message, rules)], rejection: null },
    );
  } catch (error) {
    return {
      records: [],
      rejection: toRejection(error),
      ...(error instanceof PayloadOffloaded && { pointer: error.pointer }),
    };
  }
}
