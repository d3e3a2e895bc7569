// The one filter model of lists, counts and exports.
import { ACTIONS, ACTOR_TYPES, CHANNELS, parseIp } from '@annals/record';
import { choice, InvalidInput, parseFields, readWith, repeated, single, wholeNumber } from '@annals/runtime';
import { z } from 'zod';
import { type Filters, MATCHED_FACTS } from './filters.ts';
import { from, to } from './period.ts';

const SEARCH_CHARACTERS = 256;
const MAX_SEARCHES = 10;

const anyOf = <T>(item: z.ZodType<T>): z.ZodOptional<z.ZodType<T[]>> => repeated(item).optional();
const upper = single.toUpperCase();

export const texts = anyOf(single);

const words = single
  .max(SEARCH_CHARACTERS, `must be at most ${SEARCH_CHARACTERS} characters`)
  .refine((text) => /[\p{L}\p{N}]/u.test(text), 'must hold a word');

export const filterFields = z.object({
  from,
  to,
  dateFrom: from.describe('Another name for from'),
  dateTo: to.describe('Another name for to'),
  ...(Object.fromEntries(MATCHED_FACTS.map((fact) => [fact, texts])) as Record<
    (typeof MATCHED_FACTS)[number],
    typeof texts
  >),
  eventType: texts.describe(
    "A type, or a prefix such as keys.*. It also matches the publisher's own name for a renamed CloudEvent",
  ),
  person: texts.describe(
    'An actorId, actorEmail, dataSubjectId or resourceId. An email address matches in any letter case',
  ),
  action: anyOf(choice(ACTIONS)),
  actorType: anyOf(choice(ACTOR_TYPES)),
  // A method is stored as it was sent.
  method: repeated(single)
    .transform((methods) => [...new Set(methods.flatMap((method) => [method, method.toUpperCase()]))])
    .optional(),
  ip: anyOf(readWith(parseIp, 'must be an IP address').meta({ anyOf: [{ format: 'ipv4' }, { format: 'ipv6' }] })),
  statusCode: anyOf(wholeNumber(100, 599)),
  channel: anyOf(choice(CHANNELS)).describe('How it first arrived'),
  country: anyOf(upper).describe('An ISO code, such as SE'),
  changedField: texts.describe('One of changes.changedFields'),
  q: repeated(words)
    .refine((searches) => searches.length <= MAX_SEARCHES, `may be given ${MAX_SEARCHES} times at most`)
    .optional()
    .describe('All of these words, in any letter case, in the type, ids, emails, subject, changes, context or payload'),
});

function either<T>(name: string, value: T | undefined, alias: string, aliased: T | undefined): T | undefined {
  if (value === undefined || aliased === undefined || value === aliased) return value ?? aliased;
  throw new InvalidInput(`${alias} is another name for ${name}: give only one`, alias);
}

/** An empty answer to dates in the wrong order would read as "nothing happened". */
export function periodOf(from: number | undefined, to: number | undefined): Pick<Filters, 'from' | 'to'> {
  if (from !== undefined && to !== undefined && from > to)
    throw new InvalidInput('The period ends before it begins: from must not be after to');
  return { from, to };
}

export function filtersOf({ from, to, dateFrom, dateTo, ...matches }: z.output<typeof filterFields>): Filters {
  return { ...matches, ...periodOf(either('from', from, 'dateFrom', dateFrom), either('to', to, 'dateTo', dateTo)) };
}

export function filtersOfExport({ id, filters }: { id: string; filters: string }): Filters {
  return { ...filtersOf(parseFields(JSON.parse(filters), filterFields)), exceptExport: id };
}
