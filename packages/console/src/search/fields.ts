import type { FieldFilters, FilterName, GroupByField } from '../api/types.ts';

export type SearchField = Exclude<FilterName, 'q'>;

/** The description of each API filter, in the order in which the search box suggests them. */
export const FIELD_DESCRIPTIONS: Record<SearchField, string> = {
  actorId: 'Who did it',
  eventType: "Annals' or the publisher's type, or a prefix such as keys.*",
  person: 'Anything by or about a person, by id or email',
  dataSubjectId: 'The person whose data it is',
  action: 'Create, read, update or delete',
  resource: 'The kind of thing',
  resourceId: 'Which thing',
  tenantId: 'Whose log it is',
  changedField: 'A field that changed',
  actorEmail: "The actor's email",
  actorType: 'User, admin, system…',
  ip: "The actor's IP address",
  country: 'An ISO code, such as SE',
  requestId: 'One request',
  operationId: 'One operation',
  eventId: "The publisher's id for the event",
  projectId: 'The project',
  vendorId: 'The vendor',
  source: 'Where the actor was, such as api',
  producer: 'The service that published',
  channel: 'The bus that delivered it',
  method: 'The HTTP method',
  statusCode: 'The HTTP status',
};

export const FIELD_NAMES = Object.keys(FIELD_DESCRIPTIONS) as SearchField[];

const BY_TYPED_NAME = new Map<string, SearchField>([
  ...FIELD_NAMES.map((name): [string, SearchField] => [name.toLowerCase(), name]),
  ['actor', 'actorId'],
  ['type', 'eventType'],
  ['entity', 'resourceId'],
  ['tenant', 'tenantId'],
]);

export const resolveField = (typed: string): SearchField | undefined =>
  BY_TYPED_NAME.get(typed.toLowerCase().replaceAll('_', ''));

export const isGroupable = (field: SearchField): field is GroupByField =>
  field !== 'changedField' && field !== 'person';

/** Reads the field filters from the URL, whose parameters have the API's names. */
export function parseFieldFilters(params: URLSearchParams): FieldFilters {
  const fieldFilters: FieldFilters = {};
  for (const name of FIELD_NAMES) if (params.has(name)) fieldFilters[name] = params.getAll(name);
  const words = params.getAll('q').join(' ').trim();
  return words ? { ...fieldFilters, q: [words] } : fieldFilters;
}
