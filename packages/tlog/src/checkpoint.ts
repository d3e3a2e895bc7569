// Checkpoints, as c2sp.org/tlog-checkpoint defines them.
import type { LedgerKey } from './key.ts';
import type { Tree } from './merkle.ts';
import { openNote, signNote } from './note.ts';
import { Unproven } from './unproven.ts';

export interface Checkpoint extends Tree {
  /** The log's name, and its key's. */
  origin: string;
}

export function signCheckpoint({ origin, size, root }: Checkpoint, key: LedgerKey): string {
  return signNote(`${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`, origin, key);
}

/** What a checkpoint says, whoever signed it. */
export function readCheckpoint(note: string): Checkpoint {
  const [, origin, size, root = ''] = /^(.+)\n([1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/.exec(note) ?? [];
  if (!origin) throw new Unproven('It is not a checkpoint');
  return { origin, size: Number(size), root: Buffer.from(root, 'base64').toString('hex') };
}

export function openCheckpoint(note: string, verifierKeys: readonly string[]): Checkpoint {
  const { text, signer } = openNote(note, verifierKeys);
  const checkpoint = readCheckpoint(text);
  if (checkpoint.origin !== signer) throw new Unproven("It is signed by another log's key");
  return checkpoint;
}
