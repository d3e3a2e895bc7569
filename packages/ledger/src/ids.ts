import { randomBytes } from 'node:crypto';

/** Returns the 32 hex digits of a version 7 UUID, so that ids sort by time. */
export function newId(): string {
  const random = randomBytes(9).toString('hex');
  return `${Date.now().toString(16).padStart(12, '0')}7${random.slice(0, 3)}8${random.slice(3)}`;
}

/** An origin is the log's name in its checkpoints. A later origin sorts after an earlier one. */
export const newOrigin = (): string => `annals/${newId()}`;
