// Comparisons that pick out rows that Annals wrote about itself.
import type { Comparison } from './comparison.ts';

/** The row has this type and came from Annals itself. A publisher's event that only has the same type doesn't match. */
export const isOwnEventWithType: Comparison<string> = {
  columns: ['eventType', 'channel'],
  compile: (types, params) => `event_type IN ${params.texts(types)} AND channel = 'annals'`,
  matches: ({ facts, channel }, type) => facts.eventType === type && channel === 'annals',
};

/** The row records the request for the export with this id. */
export const isExportRequest: Comparison<string> = {
  columns: ['eventType', 'resourceId'],
  compile: (exportIds, params) => `event_type = 'BULK_EXPORT' AND resource_id IN ${params.texts(exportIds)}`,
  matches: ({ facts }, exportId) => facts.eventType === 'BULK_EXPORT' && facts.resourceId === exportId,
};
