/** A number that a double would round, kept as it was written. */
export class ExactNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toJSON(): unknown {
    return JSON.rawJSON(this.text);
  }
}

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/**
 * Returns an object's own member, or `undefined` if there is no such member or the value is not an object. Inherited
 * properties are ignored, because `constructor` is a legal JSON key like any other.
 */
export function getMember(object: Json | undefined, key: string): Json | undefined {
  if (!isObject(object)) return undefined;
  // Most keys that the decoders ask for are absent, so testing the value first usually saves the second look-up.
  const value = object[key];
  return value !== undefined && Object.hasOwn(object, key) ? value : undefined;
}

/** Sets a member. The key may be `__proto__`, for which a plain assignment would change the object's prototype. */
export function setMember(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Returns a string unchanged, and a number as its digits. Returns `null` for the empty string and any other value. */
export function asText(value: unknown): string | null {
  if (typeof value === 'string') return value === '' ? null : value;
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value).toString() : String(value);
  return value instanceof ExactNumber ? value.text : null;
}
