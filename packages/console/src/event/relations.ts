import type { Matches, Row } from '../api/types.ts';
import { addressOf } from '../shell/address.ts';

const listOf = (value: string | null): string[] | undefined => (value === null ? undefined : [value]);

/** An id is unique only within its tenant, so every link also filters by the row's tenant. */
const tenantOf = ({ tenantId }: Row): Matches => (tenantId === null ? {} : { tenantId: [tenantId] });

export const sameEvent = (row: Row): Matches => ({
  ...tenantOf(row),
  eventId: [row.eventId],
  ...(row.producer !== null && { producer: [row.producer] }),
});

/** Returns links to the searches and histories that are related to a row. */
export function relationsOf(row: Row): { label: string; to: string }[] {
  const { requestId, operationId, resource, resourceId, actorId, dataSubjectId, entityCount } = row;
  const search = (matches: Matches): string => addressOf('/', { ...matches, ...tenantOf(row), range: 'all' });
  const history = (of: string, matches: Matches): string => addressOf('/history', { of, ...matches, ...tenantOf(row) });
  const relations = {
    'All rows of this event': entityCount > 1 && search(sameEvent(row)),
    'Same request': requestId && search({ requestId: [requestId] }),
    'Same operation': operationId && search({ operationId: [operationId] }),
    "Entity's history": resourceId && history('entity', { resource: listOf(resource), resourceId: [resourceId] }),
    "Actor's history": actorId && history('actor', { actorId: [actorId] }),
    "Person's access report": dataSubjectId && history('person', { dataSubjectId: [dataSubjectId] }),
  };
  return Object.entries(relations).flatMap(([label, to]) => (to ? [{ label, to }] : []));
}
