// The field schemas that the formats share, and `parseOrReject`, which turns a failed validation into a rejection.
import { asText, ExactNumber, isObject, type Json, type JsonObject, LIMITS, parseTime, Rejected } from '@annals/record';
import { z } from 'zod';

const TYPES_WITH_ARTICLES: Record<string, string> = { object: 'an object', array: 'an array', int: 'an integer' };

/** Words the rule that was broken, to follow a field's name. We avoid Zod's own messages, which may quote the value. */
function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === null) return 'is required';
  const describeChoices = (values: unknown[]): string =>
    `must be ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(values.map((value) => JSON.stringify(value)))}`;
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES_WITH_ARTICLES[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return describeChoices(issue.values);
    case 'too_small':
      return 'must not be empty';
    default:
      return 'is not valid';
  }
}

/** Builds a Zod error option. The message is "must <rule>" for a wrong value, and "is required" for a missing one. */
export const must = (rule: string): { error: (issue: { input?: unknown }) => string } => ({
  error: ({ input }) => (input === undefined || input === null ? 'is required' : `must ${rule}`),
});

const COMPILED_SCHEMAS = new WeakMap<z.ZodType, z.ZodType>();

function compileOnce<T>(schema: z.ZodType<T>): z.ZodType<T> {
  if (!COMPILED_SCHEMAS.has(schema)) COMPILED_SCHEMAS.set(schema, z.compile(schema));
  return COMPILED_SCHEMAS.get(schema) as z.ZodType<T>;
}

/**
 * Returns the parsed value, or throws a `Rejected` that names the first invalid field. `path` is the value's place in
 * the message.
 */
export function parseOrReject<T>(schema: z.ZodType<T>, value: unknown, path: readonly PropertyKey[] = []): T {
  const result = compileOnce(schema).safeParse(value);
  if (result.success) return result.data;
  // Passing our own error messages slows every parse, so we pass them only in a second parse of a value that failed.
  const issue = schema.safeParse(value, { error: describeIssue }).error?.issues[0];
  const field = z.core.toDotPath([...path, ...(issue?.path ?? [])]) || 'The message';
  throw new Rejected('invalid_message', `${field} ${issue?.message}`);
}

/** Parses items one by one and stops at the first bad item. `z.array` would report every one, even a million. */
export function parseEachOrReject<T>(
  schema: z.ZodType<T>,
  items: readonly unknown[],
  path: readonly PropertyKey[],
): T[] {
  return items.map((item, index) => parseOrReject(schema, item, [...path, index]));
}

export function checkEntityCount(entities: readonly unknown[], field: string): void {
  if (entities.length > LIMITS.entities) {
    throw new Rejected('too_large', `${field} has more than ${LIMITS.entities.toLocaleString('en')} items`);
  }
}

export const isNumber = (value: unknown): value is number | ExactNumber =>
  typeof value === 'number' || value instanceof ExactNumber;

const idValue = z.custom<string | number | ExactNumber>(
  (value) => typeof value === 'string' || isNumber(value),
  must('be a string or a number'),
);

export const name = z.string().min(1);
export const id = idValue
  .refine((value) => value !== '', 'must not be empty')
  .transform((value) => asText(value) ?? '');
export const optionalId = idValue.nullish().transform(asText);
export const optionalText = z.string().nullish().transform(asText);

const TIME_RULE = 'must be an RFC 3339 time that exists, with a zone, such as 2026-09-10T09:30:00Z';
const anyTimeText = z.string(must('be an RFC 3339 time, as a string'));

export const timeText = anyTimeText.refine((text) => parseTime(text) !== null, TIME_RULE);
export const time = anyTimeText.transform((text, context) => {
  const milliseconds = parseTime(text);
  if (milliseconds !== null) return milliseconds;
  context.addIssue(TIME_RULE);
  return z.NEVER;
});

// These schemas return the value itself. Zod's own records and arrays copy the value, and drop a `__proto__` key.
export const anyJson = z.custom<Json>();
export const anyObject = z.custom<JsonObject>(isObject, must('be an object'));
export const anyList = z.custom<Json[]>(Array.isArray, must('be an array'));
