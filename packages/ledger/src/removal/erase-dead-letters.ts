// Finds the dead letters that name a person. Most dead letters can't be decoded, so this often has only their text to go by.

import {
  buildPersonTree,
  type Filters,
  type MatchableRow,
  matchesFilters,
  matchesTree,
  mentionsId,
  omitEnrichedFilters,
  PERSON_FACTS,
} from '@annals/filter';
import { type Normalised, unwrapCommand } from '@annals/formats';
import {
  type Format,
  fanOutRows,
  parseJson,
  percentDecode,
  type RawMessage,
  splitWords,
  toCanonicalJson,
} from '@annals/record';
import {
  DEAD_LETTER_STATUSES,
  eraseDeadLetters,
  listDeadLetters,
  type Person,
  type Postgres,
  paginateDeadLetters,
  type RemovalRules,
} from '@annals/store';
import { type DeadLetterDependencies, decryptOpenDeadLetters, type OpenDeadLetter } from '../dead-letters.ts';

/** The filters whose values appear literally in a message. */
const LITERAL_FILTERS = ['tenantId', 'projectId', 'vendorId', 'person', ...PERSON_FACTS] as const;

/** What an erasure needs of the ingest package's `Decoder`. */
export interface DeadLetterDecoder {
  /** Returns a decoder with the rules that a dead letter has kept. */
  withSavedRules(rulesJson: string): { read(format: Format, message: RawMessage): Normalised };
}

export interface DeadLetterSearchDependencies extends DeadLetterDependencies {
  decoder: DeadLetterDecoder;
}

export interface DeadLetterMatches {
  /** The ids of the dead letters to erase. */
  erasable: string[];
  /** The number that name the person but stay, because a hold or a retention rule may cover them. */
  kept: number;
}

/** Returns the message's body, subject and headers as text, with escaped, compressed and base64 parts decoded too. */
function extractText({ body, headers = {}, subject = '' }: RawMessage): string {
  const bodyText = Buffer.from(body).toString();
  const texts = [bodyText, subject, JSON.stringify(Object.values(headers).map(percentDecode))];
  try {
    texts.push(toCanonicalJson(unwrapCommand(parseJson(body, 'The message'))));
  } catch {
    // The body isn't valid JSON, so only its raw text is searched.
  }
  for (const [, encoded = ''] of bodyText.matchAll(/"data_base64"\s*:\s*"([^"]*)/g))
    texts.push(Buffer.from(encoded, 'base64').toString());
  return texts.join('\n');
}

/** Returns the filters of the holds, and a filter for each retention rule that forbids erasure. */
export function listProtectingFilters({ holds, policies }: RemovalRules): Filters[] {
  const retainingRules = policies.flatMap(({ rules }) => rules).filter(({ erasable }) => erasable === false);
  return [
    ...holds,
    ...retainingRules.map(({ tenantId, eventType }) => ({
      ...(tenantId && { tenantId: [tenantId] }),
      ...(eventType && { eventType: [eventType] }),
    })),
  ];
}

/** Decides what an erasure does with a dead letter. Returns `null` if the dead letter is not the person's. */
export function classifyDeadLetter(
  { original, rules, format, channel, address, failedAt }: OpenDeadLetter,
  decoder: DeadLetterDecoder,
  person: Person,
  protections: readonly Filters[],
): 'erasable' | 'kept' | null {
  // A dead letter that can't be decrypted reveals nobody's data.
  if (!original) return null;
  const text = extractText(original);
  if (!person.ids.some((id) => mentionsId(text, id))) return null;

  // If the message can be decoded, we judge the rows that it would make.
  const { records, rejection } = decoder.withSavedRules(rules).read(format, original);
  if (!rejection && records.length > 0) {
    const arrival = { format, channel, address, geo: null, device: null };
    const generateRows = (): IteratorObject<MatchableRow> =>
      records
        .values()
        .flatMap((record) => fanOutRows(record, record.facts.occurredAt ?? failedAt.getTime()))
        .map((row) => ({ ...row, ...arrival }));
    const personTree = buildPersonTree(person);
    if (!generateRows().some((row) => matchesTree(personTree, row))) return null;
    const isKept = generateRows().some((row) =>
      protections.some((filters) => matchesFilters(omitEnrichedFilters(filters), row)),
    );
    return isKept ? 'kept' : 'erasable';
  }

  // Otherwise we judge its text, and keep the dead letter if a protection might cover it.
  if (person.tenantId !== null && !mentionsId(text, person.tenantId)) return null;
  // Decoding may derive an event type, but the type's first word always appears in the message.
  const mayBeOfType = (type: string): boolean => text.toLowerCase().includes(splitWords(type)[0] ?? '');
  const mayCover = (filters: Filters): boolean =>
    (filters.eventType?.some(mayBeOfType) ?? true) &&
    LITERAL_FILTERS.every((name) => filters[name]?.some((value) => mentionsId(text, value)) ?? true);
  return protections.some(mayCover) ? 'kept' : 'erasable';
}

export async function findDeadLettersWithPerson(
  dependencies: DeadLetterSearchDependencies,
  person: Person,
  rules: RemovalRules,
): Promise<DeadLetterMatches> {
  const { postgres, decoder } = dependencies;
  const protections = listProtectingFilters(rules);
  const found: DeadLetterMatches = { erasable: [], kept: 0 };
  for await (const deadLetters of paginateDeadLetters(postgres, {}, (page) =>
    decryptOpenDeadLetters(dependencies, page),
  )) {
    for (const deadLetter of deadLetters) {
      const outcome = classifyDeadLetter(deadLetter, decoder, person, protections);
      if (outcome === 'erasable') found.erasable.push(deadLetter.id);
      if (outcome === 'kept') found.kept++;
    }
  }
  return found;
}

/** A closed dead letter no longer has its bytes, but its address or its error message may still name the person. */
export async function blankClosedDeadLetters(postgres: Postgres, person: Person): Promise<void> {
  const closed = { status: DEAD_LETTER_STATUSES.filter((status) => status !== 'open') };
  const pages = paginateDeadLetters(postgres, closed, (page) => listDeadLetters(postgres, { ...page, order: 'asc' }));
  for await (const deadLetters of pages) {
    const ids = deadLetters
      .filter(({ address, message }) => person.ids.some((id) => mentionsId(`${address} ${message}`, id)))
      .map(({ id }) => id);
    if (ids.length > 0) await postgres.transaction((sql) => eraseDeadLetters(sql, ids));
  }
}
