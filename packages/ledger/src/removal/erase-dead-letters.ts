// Which dead letters are a person's. Most are there because they can't be read, so this goes by their text.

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
import { unwrap } from '@annals/formats';
import type { Decoder } from '@annals/ingest';
import { canonical, fanOutRows, type Message, parseJson, percentDecode, wordsOf } from '@annals/record';
import {
  eraseDeadLetters,
  inSteps,
  LETTER_STATUSES,
  listDeadLetters,
  type Person,
  type Postgres,
  type Rules,
} from '@annals/store';
import { decryptOpenLetters, type OpenLetter } from '../dead-letters.ts';
import type { Ledger } from '../ledger.ts';

/** The filters whose values would stand in a message as they are. */
const LITERAL = ['tenantId', 'projectId', 'vendorId', 'person', ...PERSON_FACTS] as const;

export interface Letters {
  erasable: string[];
  /** Those that a hold or a rule may cover. */
  kept: number;
}

/** Its bytes and headers, with what is escaped, compressed or in base64 as plain text too. */
function textOf({ body, headers = {}, subject = '' }: Message): string {
  const texts = [Buffer.from(body).toString(), subject, JSON.stringify(Object.values(headers).map(percentDecode))];
  try {
    texts.push(canonical(unwrap(parseJson(body, 'The message'))));
  } catch {}
  for (const [, encoded = ''] of texts[0]?.matchAll(/"data_base64"\s*:\s*"([^"]*)/g) ?? [])
    texts.push(Buffer.from(encoded, 'base64').toString());
  return texts.join('\n');
}

function fateOf(
  letter: OpenLetter,
  decoder: Decoder,
  person: Person,
  keepers: readonly Filters[],
): 'erasable' | 'kept' | null {
  // A letter that can't be decrypted shows no one's data.
  if (!letter.original) return null;
  const text = textOf(letter.original);
  if (!person.ids.some((id) => mentionsId(text, id))) return null;
  const { records, rejection } = decoder.withSavedRules(letter.rules).read(letter.format, letter.original);
  if (!rejection && records.length > 0) {
    const arrival = {
      format: letter.format,
      channel: letter.channel,
      address: letter.address,
      geo: null,
      device: null,
    };
    const rows = (): IteratorObject<MatchableRow> =>
      records
        .values()
        .flatMap((record) => fanOutRows(record, record.facts.occurredAt ?? letter.failedAt.getTime()))
        .map((row) => ({ ...row, ...arrival }));
    const personTree = buildPersonTree(person);
    if (!rows().some((row) => matchesTree(personTree, row))) return null;
    const isKept = rows().some((row) => keepers.some((keeper) => matchesFilters(omitEnrichedFilters(keeper), row)));
    return isKept ? 'kept' : 'erasable';
  }
  if (person.tenantId !== null && !mentionsId(text, person.tenantId)) return null;
  // A type may be derived, but its first word is one that the message has.
  const mayBeOfType = (type: string): boolean => text.toLowerCase().includes(wordsOf(type)[0] ?? '');
  const mayCover = (one: Filters): boolean =>
    (one.eventType?.some(mayBeOfType) ?? true) &&
    LITERAL.every((name) => one[name]?.some((value) => mentionsId(text, value)) ?? true);
  return keepers.some(mayCover) ? 'kept' : 'erasable';
}

export async function lettersOf(
  ledger: Ledger,
  decoder: Decoder,
  person: Person,
  { holds, policies }: Rules,
): Promise<Letters> {
  const retaining = policies.flatMap(({ rules }) => rules).filter(({ erasable }) => erasable === false);
  const keepers = [
    ...holds,
    ...retaining.map(({ tenantId, eventType }) => ({
      ...(tenantId && { tenantId: [tenantId] }),
      ...(eventType && { eventType: [eventType] }),
    })),
  ];
  const found: Letters = { erasable: [], kept: 0 };
  for await (const letters of inSteps(ledger.stores.postgres, {}, (page) => decryptOpenLetters(ledger, page))) {
    for (const letter of letters) {
      const fate = fateOf(letter, decoder, person, keepers);
      if (fate === 'erasable') found.erasable.push(letter.id);
      if (fate === 'kept') found.kept++;
    }
  }
  return found;
}

/** A closed letter has no bytes, but its subject or its sentence may name the person. */
export async function blankClosedLetters(postgres: Postgres, { ids }: Person): Promise<void> {
  const closed = { status: LETTER_STATUSES.filter((status) => status !== 'open') };
  for await (const letters of inSteps(postgres, closed, (page) =>
    listDeadLetters(postgres, { ...page, order: 'asc' }),
  )) {
    const theirs = letters.filter(({ address, message }) => ids.some((id) => mentionsId(`${address} ${message}`, id)));
    const found = theirs.map(({ id }) => id);
    if (found.length > 0) await postgres.transaction((sql) => eraseDeadLetters(sql, found));
  }
}
