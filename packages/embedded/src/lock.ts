import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** `LOCK_EX | LOCK_NB`, which have the same values on Linux and macOS. */
const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
const RETRY_MS = 25;

export type ReleaseLock = () => void;

/**
 * Takes a `flock`, or returns `null` if the file is already locked. The kernel releases the lock however its holder
 * ends, so there is never a stale lock to clean up.
 */
export async function tryLock(file: string): Promise<ReleaseLock | null> {
  // A static import would fail on a platform that has no build of ffi-rs, before `assertBuildsInstalled` could say why.
  const { DataType, load, open } = await import('ffi-rs');
  // An empty path opens the running program itself, which has the C library's functions.
  open({ library: 'libc', path: '' });
  const descriptor = openSync(file, 'a', 0o600);
  const result = load({
    library: 'libc',
    funcName: 'flock',
    retType: DataType.I32,
    paramsType: [DataType.I32, DataType.I32],
    paramsValue: [descriptor, EXCLUSIVE_WITHOUT_WAITING],
  });
  if (result === 0) return () => closeSync(descriptor);
  closeSync(descriptor);
  return null;
}

/** Waits for a lock, and returns `null` if it is still held when the time is up. */
export async function lockWithin(milliseconds: number, file: string): Promise<ReleaseLock | null> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const release = await tryLock(file);
    if (release || performance.now() > deadline) return release;
    await sleep(RETRY_MS);
  }
}
