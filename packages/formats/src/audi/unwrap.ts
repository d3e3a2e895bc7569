// Unwraps an `audi` command, which may arrive inside an SNS notification, compressed, or as a pointer to a payload
// store.
import { zstdDecompressSync } from 'node:zlib';
import { getMember, type Json, LIMITS, MIB, parseJson, Rejected } from '@annals/record';
import { z } from 'zod';
import { parseOrReject } from '../schema.ts';

/** Where to fetch a message that its publisher offloaded to a payload store, such as S3. */
export interface PayloadPointer {
  id: string;
  /** The store's name, or `null` for the default store. */
  store: string | null;
  compressed: boolean;
}

/** Thrown when a message is only a pointer. The caller must fetch the real message and decode that. */
export class PayloadOffloaded extends Rejected {
  readonly pointer: PayloadPointer;

  constructor(pointer: PayloadPointer) {
    super('payload_unavailable', 'The message points at a payload that was not fetched');
    this.pointer = pointer;
  }
}

const codec = z.literal('zstd');
const compressed = z.object({ __mqtCodec: codec, __mqtData: z.string() });
const pointerSchema = z.object({
  payloadRef: z.object({ id: z.string().min(1), store: z.string().min(1), codec: codec.nullish() }),
});
const legacyPointerSchema = z.object({ offloadedPayloadPointer: z.string().min(1) });

/**
 * Decompresses zstd data. It stops at the size limit of a message, so a small body that would expand to gigabytes costs
 * no more than a large message. `description` names the data in the rejection's message.
 */
export function decompressZstd(bytes: Uint8Array, description: string): Buffer {
  try {
    return zstdDecompressSync(bytes, { maxOutputLength: LIMITS.messageBytes });
  } catch (error) {
    if (!(error instanceof RangeError)) throw new Rejected('not_json', `${description} is not zstd data`);
    throw new Rejected('too_large', `${description} unpacks to more than ${LIMITS.messageBytes / MIB} MiB`);
  }
}

function findPointer(json: Json): PayloadPointer | null {
  if (getMember(json, 'payloadRef')) {
    const { id, store, codec } = parseOrReject(pointerSchema, json).payloadRef;
    return { id, store, compressed: Boolean(codec) };
  }
  if (!getMember(json, 'offloadedPayloadPointer')) return null;
  return { id: parseOrReject(legacyPointerSchema, json).offloadedPayloadPointer, store: null, compressed: false };
}

/** Returns the command inside any wrappers. Throws `PayloadOffloaded` if there is only a pointer to the command. */
export function unwrapCommand(body: Json): Json {
  let json = body;
  const snsMessage = getMember(json, 'Type') === 'Notification' ? getMember(json, 'Message') : undefined;
  if (typeof snsMessage === 'string') json = parseJson(Buffer.from(snsMessage), 'Message, in the SNS notification,');
  if (getMember(json, '__mqtCodec')) {
    const compressedBytes = Buffer.from(parseOrReject(compressed, json).__mqtData, 'base64');
    json = parseJson(decompressZstd(compressedBytes, '__mqtData'), '__mqtData, once unpacked,');
  }
  const pointer = findPointer(json);
  if (pointer) throw new PayloadOffloaded(pointer);
  return json;
}
