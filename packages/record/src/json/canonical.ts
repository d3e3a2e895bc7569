import { ExactNumber, type Json } from './value.ts';

/** JSON as `canonical` writes it. */
export type JsonText = string;

const PLAIN = /^[ !#-[\]-\ud7ff]*$/;

/** As `JSON.stringify`, and faster for text that needs no escape. */
const quote = (text: string): JsonText => (PLAIN.test(text) ? `"${text}"` : JSON.stringify(text));

/** One text for each value: no spaces, and keys sorted by UTF-16 code unit. Fingerprints depend on it. */
export function canonical(value: Json): JsonText {
  if (typeof value === 'string') return quote(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  const members = Object.keys(value).sort();
  return `{${members.map((key) => `${quote(key)}:${canonical(value[key] ?? null)}`).join(',')}}`;
}
