import { parseIfJson } from '../json/parse.ts';
import { isObject, type Json, type JsonObject, member } from '../json/value.ts';
import { LIMITS } from '../limits.ts';
import { percentDecode } from '../text.ts';
import { type KeyRules, sensitiveKeys } from './keys.ts';

export const REDACTED = '[REDACTED]';

/** In `{key: 'smtp.password', value: …}` a neighbour says what these hold. */
const NAMED_BY_NEIGHBOUR = new Set(['value', 'old', 'new', 'oldValue', 'previousValue', 'newValue']);
/** How an object or array begins. It spares `[INFO] started` and `{{name}}` a failed parse. */
const LOOKS_LIKE_JSON = /^\s*(?:\{\s*"|\[\s*[-"[{\dtfn])/;
const PARAMETER = /([?&#])([^=&#?]*)=([^&#]*)/g;
const NESTED_URLS = 3;

/** Puts `[REDACTED]` in place of secrets. What holds none is returned as it came, not copied. */
export class Redactor {
  /** Whether the value of a key of this name is a secret. */
  readonly isSensitive: (key: string) => boolean;

  constructor(rules: KeyRules = { add: [], exempt: [] }) {
    this.isSensitive = sensitiveKeys(rules);
  }

  value(value: Json, depth = 0): Json {
    if (typeof value === 'string') return this.#string(value, depth);
    if (isObject(value)) return this.#object(value, depth, this.#namesSecret(value));
    if (!Array.isArray(value)) return value;
    const items = value.map((item) => this.value(item, depth + 1));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }

  object(object: JsonObject): JsonObject {
    return this.#object(object, 0, this.#namesSecret(object));
  }

  /** Two states of one thing. Often only one of them has the `key` that says what the `value` of both is. */
  diff(from: JsonObject, to: JsonObject): [JsonObject, JsonObject] {
    const named = this.#namesSecret(from) || this.#namesSecret(to);
    return [this.#object(from, 0, named), this.#object(to, 0, named)];
  }

  /** Redacts a URL's query string and fragment, and leaves every other character as it came. */
  path(path: string, nesting = 0): string {
    const start = path.search(/[?#]/);
    if (start < 0) return path;
    const query = path.slice(start).replace(PARAMETER, (whole, separator: string, key: string, value: string) => {
      if (this.isSensitive(percentDecode(key))) return `${separator}${key}=${REDACTED}`;
      const plain = percentDecode(value.replaceAll('+', ' '));
      let safe = this.#string(plain, 0);
      if (nesting < NESTED_URLS) safe = this.path(safe, nesting + 1);
      return safe === plain ? whole : `${separator}${key}=${encodeURIComponent(safe)}`;
    });
    return path.slice(0, start) + query;
  }

  #namesSecret(object: JsonObject): boolean {
    const key = member(object, 'key');
    const field = member(object, 'field');
    return (typeof key === 'string' && this.isSensitive(key)) || (typeof field === 'string' && this.isSensitive(field));
  }

  #object(object: JsonObject, depth: number, namesSecret: boolean): JsonObject {
    let result = object;
    for (const key of Object.keys(object)) {
      const value = object[key] ?? null;
      if (value === null || typeof value === 'boolean') continue;
      const secret = this.isSensitive(key) || (namesSecret && NAMED_BY_NEIGHBOUR.has(key));
      const safe = secret ? REDACTED : this.value(value, depth + 1);
      if (safe === value) continue;
      // The copy has every key as its own, so assigning is safe even for `__proto__`.
      if (result === object) result = { ...object };
      result[key] = safe;
    }
    return result;
  }

  #string(text: string, depth: number): string {
    if (!LOOKS_LIKE_JSON.test(text)) return text;
    const inner = parseIfJson(Buffer.from(text), 'JSON inside a string', LIMITS.depth - depth);
    if (inner === undefined) return text;
    const safe = this.value(inner, depth);
    return safe === inner ? text : JSON.stringify(safe);
  }
}
