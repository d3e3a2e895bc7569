// The events that Annals records and publishes when an export is requested and when it completes.
import { filterParameters } from '@annals/filter';
import { buildOwnEvent, type EventNames, type OwnEvent } from '@annals/own-events';
import { parseFields } from '@annals/runtime';
import type { ExportRequest, ExportResult } from '@annals/store';
import { findSoleTenant } from '../filters.ts';

/** These filters have other names in the published event than in the API. */
const EVENT_FILTER_NAMES: Record<string, string> = { from: 'dateFrom', to: 'dateTo' };

/** Returns the requester's tenant, or else the only tenant that the filters name, or else `null`. */
export function findExportTenant({ tenantId, filters }: ExportRequest): string | null {
  return findSoleTenant(tenantId, { tenantId: parseFields(JSON.parse(filters), filterParameters).tenantId });
}

export function buildRequestedEvent(names: EventNames, request: ExportRequest): OwnEvent {
  const { id: exportId, requestedBy, format, requestedAt } = request;
  const filters = Object.fromEntries(
    Object.entries(JSON.parse(request.filters)).map(([name, value]) => [EVENT_FILTER_NAMES[name] ?? name, value]),
  );
  const tenantId = findExportTenant(request);
  const data = { exportId, requestedBy, tenantId, filters, format, requestedAt };
  return buildOwnEvent(names, {
    name: 'audit.export.requested',
    time: requestedAt.toISOString(),
    tenantId,
    actorId: requestedBy,
    data,
  });
}

export function buildCompletedEvent(
  names: EventNames,
  request: ExportRequest,
  { recordCount, completedAt }: ExportResult,
): OwnEvent {
  const data = {
    exportId: request.id,
    requestedBy: request.requestedBy,
    tenantId: findExportTenant(request),
    recordCount,
    completedAt,
  };
  return buildOwnEvent(names, { name: 'audit.export.completed', time: completedAt.toISOString(), data });
}
