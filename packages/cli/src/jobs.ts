import { Outage, pause } from '@annals/runtime';
import { get, patiently } from './api.ts';
import type { Progress } from './progress.ts';

const LOOK_EVERY_MS = 500;

export interface Job {
  id: string;
  status: string;
  progress?: number;
  error: string | null;
}

/** Follows an export, an erasure or a run of retention. `doing` is shown while it runs. */
export async function untilCompleted<Done>(path: string, doing: string, bar: Progress): Promise<Job & Done> {
  for (let told: string | null = null; ; await pause(LOOK_EVERY_MS)) {
    const job = await patiently(() => get<Job & Done>(path), bar);
    const { status, progress = 0, error } = job;
    if (status === 'completed') return job;
    if (status === 'failed') throw new Outage(`${doing} failed: ${error}`);
    if (error && error !== told) bar.say(`An attempt failed, and the server will try again: ${error}`);
    told = error;
    bar.show(progress, status === 'queued' ? 'Queued' : doing);
  }
}
