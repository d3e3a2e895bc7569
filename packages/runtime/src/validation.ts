// Schemas for user input. Their errors name the parameter and say what its value must be.
import { z } from 'zod';
import { InvalidInput } from './refusals.ts';

/** Accepts non-empty text, and refuses a query parameter that is repeated. */
export const singleText: z.ZodString = z
  .string({
    error: ({ input }) =>
      input === undefined ? 'is required' : Array.isArray(input) ? 'must be given only once' : 'must be text',
  })
  .min(1, 'must not be empty');

export const choice = <const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> =>
  z.enum(choices, `must be one of ${choices.join(', ')}`);

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const rule = `must be a whole number from ${min} to ${max}`;
  const digitsAsNumber = (value: unknown): unknown =>
    typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(digitsAsNumber, z.int(rule).min(min, rule).max(max, rule));
}

/** Accepts one value or a list of values, and always produces a list. */
export const repeated = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => [value].flat(), z.array(item).min(1, 'must not be empty'));

/** Builds an object schema that refuses an unknown field, with an error that lists the known fields. */
export function strictObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys'
        ? `is unknown. ${known ? `These are known: ${known}` : 'This takes none'}`
        : 'must be an object',
  });
}

/** Throws `InvalidInput` for one bad field. An unknown field comes first, since a misspelling may explain the other errors. */
export function parseFields<Schema extends z.ZodObject>(given: unknown, schema: Schema): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const parameter = path.filter((step) => typeof step === 'string').join('.');
  throw new InvalidInput(`${parameter || 'The body'} ${issue?.message}`, parameter);
}

/** Builds a schema from a parser that returns `null` for bad text. `rule` is the error message in that case. */
export const parsedText = <T>(read: (text: string) => T | null, rule: string): z.ZodType<T, string> =>
  singleText.transform((text, context) => {
    const value = read(text);
    if (value === null) context.addIssue(rule);
    return value ?? z.NEVER;
  });
