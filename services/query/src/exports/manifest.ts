import { EXPORT_EXTENSIONS } from '@annals/files';
import { EXPORT_FORMATS, type ExportJob } from '@annals/store';
import { z } from 'zod';
import { time } from '../parameters.ts';
import { tenantOf } from './events.ts';

export const asked = {
  format: z.enum(EXPORT_FORMATS),
  filters: z.record(z.string(), z.unknown()),
  tenantId: z.string().nullable().describe('The one tenant that it is limited to'),
  requestedBy: z.string(),
  requestedAt: time,
};

export const manifest = z.object({
  exportId: z.uuid(),
  ...asked,
  startedAt: time.describe('It holds every matching row that was stored by then'),
  completedAt: time,
  recordCount: z.int(),
  fileName: z.string(),
  bytes: z.int(),
  sha256: z.string().describe('Of the file, in lower-case hex'),
  checkpoint: z.string().nullable().describe("The ledger's, as it completed"),
  signature: z.string().describe('A signed note, over all the other fields'),
});

export function requestOf(job: ExportJob): object {
  const { format, filters, requestedBy, requestedAt } = job;
  return { format, filters: JSON.parse(filters), tenantId: tenantOf(job), requestedBy, requestedAt };
}

export const downloadNameOf = ({ id, format }: ExportJob): string => `annals-${id}.${EXPORT_EXTENSIONS[format]}`;

/** What is signed. Only the signature is stored, so an export must give the same fields for as long as it is kept. */
export function manifestOf(job: ExportJob): object {
  const { id: exportId, startedAt, completedAt, recordCount, bytes, sha256, checkpoint } = job;
  const file = { fileName: downloadNameOf(job), bytes, sha256 };
  return { exportId, ...requestOf(job), startedAt, completedAt, recordCount, ...file, checkpoint };
}
