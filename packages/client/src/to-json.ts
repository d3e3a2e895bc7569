import { ExactNumber, type Json, type JsonObject, LIMITS, MIB, Rejected, setMember } from '@annals/record';

export interface SizeLimit {
  bytes: number;
  sentence: string;
}

const MESSAGE_LIMIT: SizeLimit = {
  bytes: LIMITS.messageBytes,
  sentence: `The message is larger than ${LIMITS.messageBytes / MIB} MiB`,
};

/** What stands for an object that `JSON.stringify` would empty, or spell out byte by byte. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return value;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return { _binary: true, bytes: value.byteLength };
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return value instanceof Error ? { name: value.name, message: value.message } : value;
}

/**
 * A copy of a program's value as JSON, also where `JSON.stringify` would throw: a bigint keeps its digits, and a cycle
 * is cut. It gives up as soon as the copy is sure to pass the limit, so a tangled graph of entities ends quickly.
 */
export function toJson(root: unknown, limit: SizeLimit = MESSAGE_LIMIT): Json {
  const ancestors: unknown[] = [];
  let leastBytes = 0;

  function copy(original: unknown, key: string): Json | undefined {
    const value = ancestors.includes(original) ? '[Circular]' : plain(original);
    if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined;
    leastBytes += key.length + 2 + (typeof value === 'string' ? value.length : 0);
    if (leastBytes > limit.bytes) throw new Rejected('too_large', limit.sentence);
    if (typeof value === 'bigint') return new ExactNumber(String(value));
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return value as Json;

    // One level is kept spare, for a field that moves into `metadata`.
    if (ancestors.push(original) >= LIMITS.depth) {
      throw new Rejected('too_large', `The message is nested ${LIMITS.depth} levels deep or more`);
    }
    const result = Array.isArray(value) ? Array.from(value, (item) => copy(item, '') ?? null) : copyMembers(value);
    ancestors.pop();
    return result;
  }

  function copyMembers(object: object): JsonObject {
    const members: JsonObject = {};
    for (const [key, member] of Object.entries(object)) {
      const json = copy(member, key);
      if (json !== undefined) setMember(members, key, json);
    }
    return members;
  }

  return copy(root, '') ?? null;
}

export function checkSize(text: string, limit: SizeLimit = MESSAGE_LIMIT): string {
  if (Buffer.byteLength(text) > limit.bytes) throw new Rejected('too_large', limit.sentence);
  return text;
}
