// The field registry. A field's API parameter, command-line flag, SQL, in-memory match and counts all follow from its
// entry here. To make a column filterable, add an entry such as:
//
//   purpose: { comparison: equalsText('purpose'), isCountable: true, description: 'Why the data was used' },
//
// Then run `npm test -- e2e/routes -u` to generate the OpenAPI document again, give the field its hint in
// `packages/console/src/search/fields.ts`, and list it in `docs/reference/api.md`.
import { ACTIONS, ACTOR_TYPES, CHANNELS } from '@annals/record';
import { hasChangedField } from './comparisons/changed-field.ts';
import type { Comparison } from './comparisons/comparison.ts';
import { equalsNumber, equalsText } from './comparisons/equals.ts';
import { hasStoredOrPublisherType, hasStoredType } from './comparisons/event-type.ts';
import { isExportRequest, isOwnEventWithType } from './comparisons/own-events.ts';
import { ERASED_BY_FACTS, equalsPersonId, namesPerson, PERSON_FACTS } from './comparisons/person-id.ts';
import { hasAllWords } from './comparisons/search.ts';
import type { FilterField, InternalField } from './field.ts';

/**
 * Each key is the name of a parameter. The OpenAPI document and the command line's help list them in this order.
 * Holds store these names in signed ledger entries, so never rename or remove a field, or narrow what it matches.
 */
export const FILTER_FIELDS = {
  tenantId: { comparison: equalsText('tenantId'), isCountable: true },
  projectId: { comparison: equalsText('projectId'), isCountable: true },
  vendorId: { comparison: equalsText('vendorId'), isCountable: true },
  eventId: { comparison: equalsText('eventId'), isCountable: true },
  eventType: {
    comparison: hasStoredOrPublisherType,
    isCountable: true,
    description:
      "A type, or a prefix such as keys.*. It also matches the publisher's own name for a renamed CloudEvent",
    flagHelp: 'a type, or a prefix such as "keys.*"',
  },
  action: {
    comparison: equalsText('action'),
    isCountable: true,
    accepts: { type: 'choice', choices: ACTIONS },
    flagHelp: 'create, read, update, delete or other',
  },
  actorType: {
    comparison: equalsText('actorType'),
    isCountable: true,
    accepts: { type: 'choice', choices: ACTOR_TYPES },
  },
  actorId: { comparison: equalsPersonId('actorId'), isCountable: true },
  actorEmail: { comparison: equalsPersonId('actorEmail'), isCountable: true },
  source: { comparison: equalsText('source'), isCountable: true },
  producer: { comparison: equalsText('producer'), isCountable: true },
  requestId: { comparison: equalsText('requestId'), isCountable: true },
  operationId: { comparison: equalsText('operationId'), isCountable: true },
  resource: {
    comparison: equalsText('resource'),
    isCountable: true,
    flagHelp: 'the kind of entity, such as patient_record',
  },
  resourceId: { comparison: equalsPersonId('resourceId'), isCountable: true },
  dataSubjectId: {
    comparison: equalsPersonId('dataSubjectId'),
    isCountable: true,
    flagHelp: 'the person whom it is about',
  },
  // A method is stored as it was sent, so `patch` must find both `patch` and `PATCH`.
  method: { comparison: equalsText('method'), isCountable: true, accepts: { type: 'asGivenOrUpperCase' } },
  ip: { comparison: equalsText('ip'), isCountable: true, accepts: { type: 'ipAddress' } },
  person: {
    comparison: namesPerson(PERSON_FACTS),
    description: 'An actorId, actorEmail, dataSubjectId or resourceId. An email address matches in any letter case',
    flagHelp: 'an actor id, actor email, data subject or resource id',
  },
  statusCode: {
    comparison: equalsNumber('statusCode'),
    isCountable: true,
    accepts: { type: 'integer', min: 100, max: 599 },
  },
  channel: {
    comparison: equalsText('channel'),
    isCountable: true,
    accepts: { type: 'choice', choices: CHANNELS },
    description: 'How it first arrived',
    flagHelp: 'how it arrived, such as kafka',
  },
  country: {
    comparison: equalsText('geo.country'),
    isCountable: true,
    accepts: { type: 'upperCase' },
    description: 'An ISO code, such as SE',
    flagHelp: 'an ISO code, such as SE',
  },
  changedField: {
    comparison: hasChangedField,
    description: 'One of changes.changedFields',
    flagHelp: 'a field that it changed',
  },
  q: {
    comparison: hasAllWords,
    accepts: { type: 'search', maxCharacters: 256, maxSearches: 10 },
    description:
      'All of these words, in any letter case, in the type, ids, emails, subject, changes, context or payload',
  },
} satisfies Record<string, FilterField>;

export const INTERNAL_FIELDS = {
  /** The person whose erasure removes the row. */
  actorOrDataSubject: { comparison: namesPerson(ERASED_BY_FACTS) },
  /** The retention rules of a format 1 policy don't see the publisher's type. */
  storedEventType: { comparison: hasStoredType },
  // Every list or export has one of these two conditions. At row level they cost no subquery and no FINAL.
  ownEventType: { comparison: isOwnEventWithType, isRowLevel: true },
  requestedExportId: { comparison: isExportRequest, isRowLevel: true },
} satisfies Record<string, InternalField>;

export type FilterFieldName = keyof typeof FILTER_FIELDS;
export type FieldName = FilterFieldName | keyof typeof INTERNAL_FIELDS;

/** The type of the values that a field is compared with. */
export type FieldValue<Name extends FieldName> = Name extends FilterFieldName
  ? (typeof FILTER_FIELDS)[Name] extends { accepts: { type: 'integer' } }
    ? number
    : string
  : string;

/** What the SQL compiler and the matcher need of a field. */
interface ComparableField {
  comparison: Comparison<string | number>;
  isRowLevel?: true;
}

export const ALL_FIELDS: Readonly<Record<FieldName, ComparableField>> = { ...FILTER_FIELDS, ...INTERNAL_FIELDS };
