import { ExactNumber, type Json, type JsonObject, LIMITS, MIB, Rejected, setMember } from '@annals/record';

export interface SizeLimit {
  bytes: number;
  errorMessage: string;
}

const MESSAGE_LIMIT: SizeLimit = {
  bytes: LIMITS.messageBytes,
  errorMessage: `The message is larger than ${LIMITS.messageBytes / MIB} MiB`,
};

/** Replaces an object that `JSON.stringify` would write as `{}`, or would spell out byte by byte. */
function toPlainValue(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return value;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return { _binary: true, bytes: value.byteLength };
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return value instanceof Error ? { name: value.name, message: value.message } : value;
}

/**
 * Copies any value as JSON, even a value on which `JSON.stringify` would throw: a bigint keeps its digits, and a cycle
 * becomes `"[Circular]"`. It throws `Rejected` as soon as the copy is certain to exceed the limit, so that a tangled
 * graph of entities fails quickly.
 */
export function toJson(root: unknown, limit: SizeLimit = MESSAGE_LIMIT): Json {
  const ancestors: unknown[] = [];
  let minBytes = 0;

  function copy(original: unknown, key: string): Json | undefined {
    const value = ancestors.includes(original) ? '[Circular]' : toPlainValue(original);
    if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined;
    minBytes += key.length + 2 + (typeof value === 'string' ? value.length : 0);
    if (minBytes > limit.bytes) throw new Rejected('too_large', limit.errorMessage);
    if (typeof value === 'bigint') return new ExactNumber(String(value));
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return value as Json;

    // One level is kept spare, because Annals moves a field that it doesn't know down into `metadata`.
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

/** Returns the text unchanged, or throws `Rejected` if it is over the limit. */
export function checkSize(text: string, limit: SizeLimit = MESSAGE_LIMIT): string {
  if (Buffer.byteLength(text) > limit.bytes) throw new Rejected('too_large', limit.errorMessage);
  return text;
}
