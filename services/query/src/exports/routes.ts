import { randomUUID } from 'node:crypto';
import { type Api, Problem } from '@annals/http';
import { choice } from '@annals/runtime';
import { addExport, EXPORT_FORMATS, type ExportJob, JOB_STATUSES, listExports } from '@annals/store';
import { z } from 'zod';
import { filtersInBody, storedFilters } from '../filters.ts';
import { cursorOf, cutPage, DEFAULT_LIMIT, limit, pageOf, time } from '../parameters.ts';
import { completed, EXPORT, jobAskedFor, NOT_COMPLETED } from './asked-for.ts';
import { requestedEvent } from './events.ts';
import { asked, manifest, manifestOf, requestOf } from './manifest.ts';
import type { Exporting } from './workers.ts';

const summary = z
  .object({
    id: z.uuid(),
    status: z.enum(JOB_STATUSES),
    ...asked,
    progress: z.number().describe('From 0 to 1'),
    error: z.string().nullable().describe('Why the last attempt failed'),
    recordCount: z.int().nullable(),
    bytes: z.int().nullable(),
    completedAt: time.nullable(),
    expiresAt: time.nullable().describe('When its file is deleted'),
    erased: z.boolean().describe('Whether an erasure withdrew it, and deleted its file if it still had one'),
    hasManifest: z.boolean().describe('False until it is completed, and after an erasure of someone its filters named'),
  })
  .meta({ id: 'Export' });

function summaryOf(job: ExportJob): object {
  const { id, status, progress, error, recordCount, bytes, completedAt, expiresAt } = job;
  const result = {
    recordCount,
    bytes,
    completedAt,
    expiresAt,
    erased: job.erasedBy !== null,
    hasManifest: job.signature !== null,
  };
  return { id, status, ...requestOf(job), progress, error, ...result };
}

export function addExportRoutes(api: Api, { postgres, context }: Exporting): void {
  api.add({
    ...EXPORT,
    method: 'POST',
    path: '/v1/exports',
    summary: 'Begin an export',
    description: 'It has no limit on rows or dates.',
    body: z.object({
      filters: filtersInBody.optional(),
      format: choice(EXPORT_FORMATS).optional().describe('ndjson unless given'),
    }),
    answers: { 202: { description: 'It is queued', schema: summary } },
    async handle(call) {
      const { caller, body, reply } = call;
      const { given } = storedFilters(call, body.filters);
      const request = {
        id: randomUUID(),
        tenantId: caller.tenantId,
        requestedBy: caller.id,
        requestedAt: new Date(),
        filters: given,
        format: body.format ?? 'ndjson',
      };
      const job = await addExport(postgres, request, requestedEvent(context.settings, request));
      return reply.code(202).header('location', `/v1/exports/${job.id}`).send(summaryOf(job));
    },
  });

  api.add({
    ...EXPORT,
    method: 'GET',
    path: '/v1/exports',
    summary: 'List exports, newest first',
    description: "A token that is bound to a tenant sees those that its tenant's tokens began.",
    query: z.object({ limit, cursor: cursorOf(z.guid()) }),
    answers: { 200: { description: 'A page', schema: pageOf(summary) } },
    async handle({ caller: { tenantId }, query: { limit = DEFAULT_LIMIT, cursor } }) {
      const page = cutPage(
        await listExports(postgres, { tenantId, after: cursor, limit: limit + 1 }),
        limit,
        ({ id }) => id,
      );
      return { ...page, data: page.data.map(summaryOf) };
    },
  });

  api.add({
    ...EXPORT,
    method: 'GET',
    path: '/v1/exports/:id',
    summary: 'See how far an export is',
    answers: { 200: { description: 'The export', schema: summary } },
    handle: async (call) => summaryOf(await jobAskedFor(postgres, call)),
  });

  api.add({
    ...EXPORT,
    method: 'GET',
    path: '/v1/exports/:id/manifest',
    summary: "Get the signed manifest of an export's file",
    answers: {
      200: { description: 'The manifest, which outlasts the file', schema: manifest },
      ...NOT_COMPLETED,
      410: { description: 'Its filters named someone who has been erased' },
    },
    async handle(call) {
      const job = completed(await jobAskedFor(postgres, call));
      if (!job.signature) throw new Problem(410, 'Its manifest named someone who has been erased');
      return { ...manifestOf(job), signature: job.signature };
    },
  });
}
