import type { Files } from './files.ts';

export const EXPORT_EXTENSIONS = { ndjson: 'ndjson', ocsf: 'ocsf.ndjson', csv: 'csv' } as const;

interface Export {
  id: string;
  format: keyof typeof EXPORT_EXTENSIONS;
}

/** Each attempt at an export has a file of its own, so that a process that has lost its lease can't spoil another's file. */
export function exportFileName({ id, format }: Export, attempt: number): string {
  return `${id}.${attempt}.${EXPORT_EXTENSIONS[format]}`;
}

/** Deletes the files of an export's attempts, from the first to `lastAttempt`. */
export async function removeAttempts(files: Files, job: Export, lastAttempt: number): Promise<void> {
  for (let attempt = 1; attempt <= lastAttempt; attempt++) await files.remove(exportFileName(job, attempt));
}
