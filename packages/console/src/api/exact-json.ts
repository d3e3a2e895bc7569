// Parses and compares JSON without rounding large numbers: each number keeps the digits that it arrived with.

declare global {
  interface JSON {
    rawJSON(text: string): ExactNumber;
    isRawJSON(value: unknown): value is ExactNumber;
  }
}

/** A number that is kept as its source text. `JSON.stringify` writes that text unchanged. */
interface ExactNumber {
  rawJSON: string;
}

export function parseExactJson(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source }: { source?: string } = {}) =>
    typeof value === 'number' && source && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);

export const getMember = (value: unknown, key: string): unknown =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

export const formatJson = (value: unknown): string => JSON.stringify(value, null, 2);

/** Whether two values are equal, ignoring the order of their keys. */
export function isJsonEqual(one: unknown, other: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}
