// The export that a route's path names.

import { type Call, Problem } from '@annals/http';
import { fromUuid } from '@annals/record';
import { type ExportJob, listExports, type Postgres } from '@annals/store';

export const EXPORT = { needs: 'audit:export' } as const;
export const NOT_COMPLETED = { 409: { description: 'It is not completed' } };

/** `tenantId` is the one that the reader is limited to. */
export async function jobWithId(postgres: Postgres, id: string, tenantId: string | null): Promise<ExportJob> {
  const [job] = fromUuid(id) ? await listExports(postgres, { tenantId, id, limit: 1 }) : [];
  if (!job) throw new Problem(404, 'No export has this id');
  return job;
}

export const jobAskedFor = (postgres: Postgres, { subject, caller }: Call): Promise<ExportJob> =>
  jobWithId(postgres, subject, caller.tenantId);

export function completed(job: ExportJob): ExportJob {
  if (job.status !== 'completed')
    throw new Problem(409, `This export ${job.status === 'failed' ? 'has' : 'is'} ${job.status}`);
  return job;
}
