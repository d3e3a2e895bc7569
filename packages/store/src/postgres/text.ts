/** Replaces NUL characters and lone surrogates, which Postgres can't store as text. */
export const toStorableText = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

/**
 * Serialises a value as JSON that Postgres can parse. Lists and rows are passed to statements as JSON, because the
 * driver runs with `fetch_types: false` and so knows no array types.
 */
export const toStorableJson = (value: unknown): string =>
  JSON.stringify(value, (_key, member) => (typeof member === 'string' ? toStorableText(member) : member));
