import { filterParameters } from '@annals/filter';
import { type EventNames, type OwnEvent, ownEvent } from '@annals/own-events';
import { parseFields } from '@annals/runtime';
import type { ExportRequest, ExportResult } from '@annals/store';
import { soleTenant } from '../filters.ts';

const RENAMED: Record<string, string> = { from: 'dateFrom', to: 'dateTo' };

export function tenantOf({ tenantId, filters }: ExportRequest): string | null {
  return soleTenant(tenantId, { tenantId: parseFields(JSON.parse(filters), filterParameters).tenantId });
}

export function requestedEvent(names: EventNames, request: ExportRequest): OwnEvent {
  const { id: exportId, requestedBy, format, requestedAt } = request;
  const filters = Object.fromEntries(
    Object.entries(JSON.parse(request.filters)).map(([name, value]) => [RENAMED[name] ?? name, value]),
  );
  const tenantId = tenantOf(request);
  const data = { exportId, requestedBy, tenantId, filters, format, requestedAt };
  return ownEvent(names, {
    name: 'audit.export.requested',
    time: requestedAt.toISOString(),
    tenantId,
    actorId: requestedBy,
    data,
  });
}

export function completedEvent(
  names: EventNames,
  request: ExportRequest,
  { recordCount, completedAt }: ExportResult,
): OwnEvent {
  const data = {
    exportId: request.id,
    requestedBy: request.requestedBy,
    tenantId: tenantOf(request),
    recordCount,
    completedAt,
  };
  return ownEvent(names, { name: 'audit.export.completed', time: completedAt.toISOString(), data });
}
