// Shows a notification when an export that this tab started is ready, whichever page the user is on by then.
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { call } from '../api/client.ts';
import { ApiError } from '../api/failure.ts';
import { useMe } from '../session/me.ts';
import { counted } from '../ui/figures.ts';
import { tell, tellFailure } from '../ui/toasts.tsx';
import { Downloads } from './downloads.tsx';
import { fileStateOf } from './file-state.ts';

interface Awaited {
  id: string;
  requestedBy: string;
}

const useAwaited = create(
  persist((): { jobs: Awaited[] } => ({ jobs: [] }), {
    name: 'annals.exports',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export const awaitExport = ({ id, requestedBy }: Awaited): void =>
  void useAwaited.setState(({ jobs }) => ({ jobs: [...jobs, { id, requestedBy }] }));

const forget = (id: string): void =>
  void useAwaited.setState(({ jobs }) => ({ jobs: jobs.filter((job) => job.id !== id) }));

async function look(id: string, signal: AbortSignal): Promise<null> {
  const job = await call('get', '/v1/exports/{id}', { id, signal }).catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 404) forget(id);
    throw error;
  });
  if (job.status === 'queued' || job.status === 'running') return null;
  forget(id);
  const file = fileStateOf(job);
  if (job.status === 'failed') tellFailure(new Error(`Your export failed: ${job.error}`));
  else if (file === 'erased') tellFailure(new Error('An erasure removed your export. Start a new export.'));
  else if (file === 'expired') tellFailure(new Error('Your export has expired. Start a new export.'));
  else
    tell(
      <span className="row">
        Your export{job.recordCount !== null && ` of ${counted(job.recordCount, 'row')}`} is ready.{' '}
        <Downloads job={job} />
      </span>,
    );
  return null;
}

function Watcher({ id }: { id: string }): ReactNode {
  useQuery({
    queryKey: ['awaited export', id],
    queryFn: ({ signal }) => look(id, signal),
    refetchInterval: 1000,
    refetchIntervalInBackground: true,
  });
  return null;
}

export function ExportWatch(): ReactNode {
  const me = useMe();
  const { jobs } = useAwaited();
  return jobs.map(({ id, requestedBy }) => requestedBy === me.id && <Watcher key={id} id={id} />);
}
