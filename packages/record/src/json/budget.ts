// Limits how wide one message may be. The time that decoding takes follows its values and keys more than its bytes.
import { LIMITS } from '../limits.ts';
import { Rejected } from '../rejection.ts';
import { keysIn, type Shape } from './scan.ts';
import { isObject, type Json } from './value.ts';

function refuse(what: string, limit: number, unit: string): never {
  throw new Rejected('too_large', `The message has ${what} ${limit.toLocaleString('en')} ${unit}`);
}

function checkKeyBytes(bytes: number): void {
  if (bytes > LIMITS.keyBytes) refuse('a key of more than', LIMITS.keyBytes, 'bytes');
}

/** What a message has used of the limits. Each method throws `Rejected` once a limit is passed. */
export class Budget {
  #values = 0;
  #keys = 0;
  /** Keys that haven't been compared yet, and JSON that holds such keys. */
  #uncompared: (string | Uint8Array)[] = [];
  #differentKeys: Set<string> | undefined;

  countValues(count: number): void {
    this.#values += count;
    if (this.#values > LIMITS.values) refuse('more than', LIMITS.values, 'values');
  }

  /** Also for the name of a changed field, which becomes a key. */
  countKey(key: string): void {
    // A UTF-16 code unit takes at most six bytes in JSON.
    if (key.length * 6 > LIMITS.keyBytes) checkKeyBytes(Buffer.byteLength(JSON.stringify(key)) - 2);
    this.#countKeys(1, key);
  }

  countBytes(json: Uint8Array, { values, keys, longestKeyBytes }: Shape): void {
    checkKeyBytes(longestKeyBytes);
    this.countValues(values);
    if (keys > 0) this.#countKeys(keys, json);
  }

  /** For JSON that a program has built, and that was therefore never parsed. */
  countTree(json: Json): void {
    this.countValues(1);
    if (Array.isArray(json)) for (const item of json) this.countTree(item);
    if (!isObject(json)) return;
    for (const key of Object.keys(json)) {
      this.countKey(key);
      this.countTree(json[key] ?? null);
    }
  }

  /** Nearly every message has too few keys in all to have too many different ones, and is spared the comparison. */
  #countKeys(count: number, source: string | Uint8Array): void {
    this.#keys += count;
    this.#uncompared.push(source);
    if (this.#keys <= LIMITS.differentKeys) return;
    this.#differentKeys ??= new Set();
    for (const next of this.#uncompared.splice(0)) {
      for (const key of typeof next === 'string' ? [next] : keysIn(next)) {
        if (this.#differentKeys.add(key).size > LIMITS.differentKeys)
          refuse('more than', LIMITS.differentKeys, 'different keys');
      }
    }
  }
}

let current: Budget | undefined;

/** The budget of the message that is being decoded. There is none at other times, so stored rows can always be read. */
export const currentBudget = (): Budget | undefined => current;

/**
 * Decodes one message, synchronously. All JSON that is parsed meanwhile counts against one budget, so a message can't
 * pass the limits by spreading its values over strings, base64 or the events of a batch.
 */
export function withBudget<T>(decode: (budget: Budget) => T): T {
  const outer = current;
  current = new Budget();
  try {
    return decode(current);
  } finally {
    current = outer;
  }
}
