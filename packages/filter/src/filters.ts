import type { Facts } from '@annals/record';

/** The type of the rows that record reads of the log. Lists leave them out unless `eventType` names it. */
export const READ_EVENT_TYPE = 'AUDIT_LOG_READ';

/** The facts that have a filter of the same name. */
export const MATCHED_FACTS = [
  'tenantId',
  'projectId',
  'vendorId',
  'eventId',
  'eventType',
  'action',
  'actorType',
  'actorId',
  'actorEmail',
  'source',
  'producer',
  'requestId',
  'operationId',
  'resource',
  'resourceId',
  'dataSubjectId',
  'method',
  'ip',
] as const satisfies (keyof Facts)[];

/** The filters that take a list of values. */
export const LIST_FILTERS = [
  ...MATCHED_FACTS,
  'person',
  'statusCode',
  'channel',
  'country',
  'changedField',
  'q',
] as const;

/** A row passes if one of its versions passes every filter. Within a filter, it may have any of the values. */
export type Filters = {
  [Name in (typeof LIST_FILTERS)[number]]?: readonly (Name extends 'statusCode' ? number : string)[] | undefined;
} & {
  /** Inclusive, in milliseconds since 1970. */
  from?: number | undefined;
  /** Exclusive. */
  to?: number | undefined;
  /** Leaves out the row that records this export's request, which would otherwise be in it or not by chance. */
  exceptExport?: string;
};
