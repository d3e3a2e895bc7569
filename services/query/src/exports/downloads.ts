// An export's file: for a token, or for a link that a token asked for, since a browser's download can send no header.

import { exportFileName } from '@annals/files';
import { type Api, Problem } from '@annals/http';
import { describeError, Outage } from '@annals/runtime';
import type { ExportJob } from '@annals/store';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { time } from '../parameters.ts';
import { completed, EXPORT, jobAskedFor, jobWithId, NOT_COMPLETED } from './asked-for.ts';
import { tenantOf } from './events.ts';
import { LAYOUTS } from './formats.ts';
import { downloadNameOf } from './manifest.ts';
import { exportOfTicket, LINK_SECONDS, ticketFor } from './tickets.ts';
import type { Exporting } from './workers.ts';

const THE_FILE = { 200: { description: 'The file', types: ['application/x-ndjson', 'text/csv'] } };
const GONE = { 410: { description: 'It has expired, or an erasure took it' } };

function stillKept(job: ExportJob): ExportJob {
  if (completed(job).erasedBy) throw new Problem(410, 'This export held someone who has been erased. Begin another');
  if (job.expiresAt && job.expiresAt <= new Date()) throw new Problem(410, 'This export has expired. Begin another');
  return job;
}

export function addDownloadRoutes(api: Api, { postgres, ledger, keyring, room, files }: Exporting): void {
  async function sendFile(job: ExportJob, reply: FastifyReply): Promise<FastifyReply> {
    const content = await files.read(exportFileName(job, job.attempt)).catch((error: unknown) => {
      throw new Outage(`The export's file can't be read (${describeError(error)})`);
    });
    if (!content)
      throw new Outage("The export's file isn't there. Query processes must share a data folder, or ANNALS_EXPORT_URL");
    return reply
      .type(LAYOUTS[job.format].mediaType)
      .headers({
        'content-length': job.bytes ?? 0,
        'content-disposition': `attachment; filename="${downloadNameOf(job)}"`,
      })
      .send(content);
  }

  api.add({
    ...EXPORT,
    method: 'GET',
    path: '/v1/exports/:id/download',
    summary: "Get an export's file",
    answers: { ...THE_FILE, ...NOT_COMPLETED, ...GONE },
    async handle(call) {
      const job = stillKept(await jobAskedFor(postgres, call));
      await room.record(call, tenantOf(job));
      return sendFile(job, call.reply);
    },
  });

  api.add({
    ...EXPORT,
    method: 'POST',
    path: '/v1/exports/:id/link',
    summary: "Get a link to an export's file, for a browser",
    description: `Whoever has the link can begin the download for ${LINK_SECONDS} seconds. It is recorded as this token's read.`,
    answers: {
      200: { description: 'The link', schema: z.object({ path: z.string(), expiresAt: time }) },
      ...NOT_COMPLETED,
      ...GONE,
    },
    async handle(call) {
      const job = stillKept(await jobAskedFor(postgres, call));
      await room.record(call, tenantOf(job));
      const { ticket, expiresAt } = ticketFor((await ledger.current()).key, job.id, Date.now());
      return { path: `/v1/downloads/${ticket}`, expiresAt };
    },
  });

  api.add({
    needs: 'nothing',
    method: 'GET',
    path: '/v1/downloads/:ticket',
    summary: "Get an export's file by a link",
    subject: z.string(),
    answers: { ...THE_FILE, 404: { description: 'The link has run out, or never was one' }, ...GONE },
    async handle({ subject, reply }) {
      const id = exportOfTicket(await keyring(), subject, Date.now());
      if (!id) throw new Problem(404, 'This link has run out. Ask for another');
      return sendFile(stillKept(await jobWithId(postgres, id, null)), reply);
    },
  });
}
