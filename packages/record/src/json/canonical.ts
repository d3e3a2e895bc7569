import { ExactNumber, type Json } from './value.ts';

/** JSON as `canonical` writes it. */
export type JsonText = string;

/** One text for each value: no spaces, and keys sorted by UTF-16 code unit. Fingerprints depend on it. */
export function canonical(value: Json): JsonText {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  let members = '';
  for (const key of Object.keys(value).sort()) {
    members += `${members && ','}${JSON.stringify(key)}:${canonical(value[key] ?? null)}`;
  }
  return `{${members}}`;
}
