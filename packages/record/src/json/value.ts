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

/** A member of a JSON object. Nothing inherited counts: `constructor` is a legal key like any other. */
export function member(holder: Json | undefined, key: string): Json | undefined {
  if (!isObject(holder)) return undefined;
  // Most keys that the decoders ask for are absent, and then one look-up is enough.
  const value = holder[key];
  return value !== undefined && Object.hasOwn(holder, key) ? value : undefined;
}

/** Sets a member, even one named `__proto__`, which an assignment would not. */
export function setMember(holder: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') holder[key] = value;
  else Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A string as it is and a number as its digits. Anything else, and the empty string, is `null`. */
export function asText(value: unknown): string | null {
  if (typeof value === 'string') return value === '' ? null : value;
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value).toString() : String(value);
  return value instanceof ExactNumber ? value.text : null;
}
