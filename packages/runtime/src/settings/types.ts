// The kinds of value that settings take. A rule never quotes the value, which may be a secret.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { describeError } from '../errors.ts';

export type Kind<T> = z.ZodType<T, string>;

export interface Setting<T> {
  kind: Kind<T>;
  /** The default, as a user would type it. */
  preset?: string;
  /** What happens when there is no default and it isn't set. */
  unset?: string;
  meaning: string;
}

export const preset = <T>(kind: Kind<T>, value: string, meaning: string): Setting<T> => ({
  kind,
  preset: value,
  meaning,
});
export const optional = <T>(kind: Kind<T>, unset: string, meaning: string): Setting<T | undefined> => ({
  kind,
  unset,
  meaning,
});

export const text: Kind<string> = z.string();

export const matching = (pattern: RegExp, rule: string): Kind<string> => z.string().regex(pattern, `must be ${rule}`);

export const token: Kind<string> = matching(/^[\x21-\x7e]+$/, 'printable ASCII with no spaces');

export const integer = (min: number, max: number): Kind<number> =>
  z
    .string()
    .refine((value) => /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max, {
      error: `must be a whole number from ${min} to ${max}`,
    })
    .transform(Number);

export const flag: Kind<boolean> = z.stringbool({ error: 'must be true or false' });

export const oneOf = <const Choice extends string>(...choices: [Choice, ...Choice[]]): Kind<Choice> =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(choices, `must be one of ${choices.join(', ')}`));

export const url = (...schemes: string[]): Kind<string> =>
  z.string().refine(
    (value) => {
      const parsed = URL.parse(value);
      return parsed !== null && schemes.includes(parsed.protocol.slice(0, -1)) && value.includes('://');
    },
    `must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
  );

/** Separated by commas. Spaces around an item, empty items and repeats don't count. */
export const listOf = <T>(item: Kind<T>): Kind<T[]> =>
  z
    .string()
    .transform((value) => [...new Set(value.split(',').map((part) => part.trim()))].filter(Boolean))
    .pipe(z.array(item).min(1, 'must name at least one item'));

/** A path. The setting's value is the file's text, which must have what `pattern` looks for. */
export const fileWith = (pattern: RegExp, what: string): Kind<string> =>
  z
    .string()
    .transform((path, context) => {
      try {
        return new TextDecoder().decode(readFileSync(path));
      } catch (error) {
        context.addIssue(`must name a file that can be read (${describeError(error)})`);
        return z.NEVER;
      }
    })
    .pipe(z.string().regex(pattern, `must name a file that holds ${what}`));

/** A list of `name=value`. */
export const named = <T>(value: Kind<T>): Kind<Map<string, T>> =>
  listOf(matching(/^[\p{L}\p{N}_.:/ -]+=/u, 'a list of name=value'))
    .transform((items) => items.map((item) => item.split(/\s*=\s*(.*)/, 2)))
    .pipe(z.array(z.tuple([z.string(), value])) as z.ZodType<[string, T][], string[][]>)
    .refine((pairs) => new Map(pairs).size === pairs.length, 'must give each name only once')
    .transform((pairs) => new Map(pairs));
