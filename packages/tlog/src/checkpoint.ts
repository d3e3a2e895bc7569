// A checkpoint is a signed statement of the tree's size and root, as c2sp.org/tlog-checkpoint defines it.
import type { LedgerKey } from './key.ts';
import type { Tree } from './merkle.ts';
import { openNote, signNote } from './note.ts';
import { Unproven } from './unproven.ts';

export interface Checkpoint extends Tree {
  /** The name of the log, which is also the name of its signing key. */
  origin: string;
}

export function signCheckpoint({ origin, size, root }: Checkpoint, key: LedgerKey): string {
  return signNote(`${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`, origin, key);
}

/** Parses a checkpoint without checking its signature. */
export function readCheckpoint(note: string): Checkpoint {
  const [, origin, size, root = ''] = /^(.+)\n([1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/.exec(note) ?? [];
  if (!origin) throw new Unproven('It is not a checkpoint');
  return { origin, size: Number(size), root: Buffer.from(root, 'base64').toString('hex') };
}

/** Parses a checkpoint, and throws unless one of the keys signed it under the checkpoint's own origin. */
export function openCheckpoint(note: string, verifierKeys: readonly string[]): Checkpoint {
  const { text, signer } = openNote(note, verifierKeys);
  const checkpoint = readCheckpoint(text);
  if (checkpoint.origin !== signer) throw new Unproven("It is signed by another log's key");
  return checkpoint;
}
