import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
const RETRY_MS = 25;

export type Release = () => void;

/** Takes a `flock`. The kernel releases it however its holder ends, so there is never a stale one to clean up. */
export async function tryLock(file: string): Promise<Release | null> {
  // Not at the top, where a platform without this native part would fail before `demandBuilds` could say why.
  const { DataType, load, open } = await import('ffi-rs');
  // With no path, this is the running program, which has the C library's functions.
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

export async function lockWithin(milliseconds: number, file: string): Promise<Release | null> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const release = await tryLock(file);
    if (release || performance.now() > deadline) return release;
    await sleep(RETRY_MS);
  }
}
