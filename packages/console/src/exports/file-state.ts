import type { Export } from '../api/types.ts';

export type FileState = 'none' | 'kept' | 'expired' | 'erased';

/**
 * The order of the checks matters, because the API also gives a past `expiresAt` to a failed export and to an erased
 * one.
 */
export function getFileState({ status, erased, expiresAt }: Export, now: number = Date.now()): FileState {
  if (status !== 'completed') return 'none';
  if (erased) return 'erased';
  return expiresAt !== null && Date.parse(expiresAt) <= now ? 'expired' : 'kept';
}
