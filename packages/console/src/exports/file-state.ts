import type { Export } from '../api/types.ts';

export type FileState = 'none' | 'kept' | 'expired' | 'erased';

/** The API also gives a past `expiresAt` to an export that failed, and to one whose file an erasure removed. */
export function fileStateOf({ status, erased, expiresAt }: Export, now: number = Date.now()): FileState {
  if (status !== 'completed') return 'none';
  if (erased) return 'erased';
  return expiresAt !== null && Date.parse(expiresAt) <= now ? 'expired' : 'kept';
}
