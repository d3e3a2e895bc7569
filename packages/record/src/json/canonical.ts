import { remember } from '../remember.ts';
import { ExactNumber, type Json } from './value.ts';

/** JSON as `canonical` writes it. */
export type JsonText = string;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\0-\x1f\ud800-\udfff]/;

/** As `JSON.stringify`, which takes longer to set itself up than to write a short text. */
export const quoted = (text: string): JsonText => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

const labelOf = remember((key) => `${JSON.stringify(key)}:`);

/** The engine's sort sets up half a kilobyte of state, which for a few keys costs more than sorting them. */
function sorted(keys: string[]): string[] {
  if (keys.length > 16) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] ?? '';
    let at = next;
    for (; at > 0 && (keys[at - 1] ?? '') > key; at--) keys[at] = keys[at - 1] ?? '';
    keys[at] = key;
  }
  return keys;
}

/** One text for each value: no spaces, and keys sorted by UTF-16 code unit. Fingerprints depend on it. */
export function canonical(value: Json): JsonText {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  const members = sorted(Object.keys(value));
  for (let at = 0; at < members.length; at++) {
    const key = members[at] ?? '';
    members[at] = labelOf(key) + canonical(value[key] ?? null);
  }
  return `{${members.join(',')}}`;
}
