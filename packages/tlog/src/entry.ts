// What the log's tree is made of. An entry is stored and hashed as the JSON text that it was written as.
import type { Filters } from '@annals/filter/types';
import type { Policy } from '@annals/record';
import type { Hash } from './merkle.ts';

/** Milliseconds since 1970. `to` is exclusive. */
export interface Period {
  from: number;
  to: number;
}

/** One attempt to insert rows. Its period is of whole days, and holds each row's `occurredAt`. */
export interface Batch extends Period {
  kind: 'batch';
  id: string;
  /** When its first row was received. */
  at: number;
  /** The rows of one that is `abandoned` may or may not exist. No sender was told that they do. */
  state: 'pending' | 'done' | 'abandoned';
  leaves: number;
  /** Of the tree of its leaves. */
  root: Hash;
  /** It was found without a registration when the log was restarted, and taken as it was. */
  adopted?: true;
}

export interface Hold {
  /** As the API read them. */
  filters: Filters;
  /** As they were given. */
  given: object;
  /** The tenant that the token was bound to. */
  tenantId: string | null;
  reason: string;
  by: string;
}

interface NewKey {
  publicKey: string;
  /** The key of the erased rows' list, locked with the new key. */
  erasureKey: string;
  /** The keys that dead letters were encrypted with before, locked with the new key. */
  deadLetterKeys?: string | undefined;
}

export interface Removal extends Period {
  cause: 'expiry' | 'erasure';
  job: string;
  rows: number;
  leaves: number;
  /** Of those leaves' places and hashes. */
  digest: Hash;
  /** What is to be deleted, so that another process can finish it. */
  sweep: SweepPlan;
}

export interface SweepPlan {
  /** Whether the rows that are marked go, or are the ones that stay. */
  marked: 'go' | 'stay';
  marks: number;
  /** With `stay`, only these partitions lose rows, and none that was received later. */
  within?: { month: number; classes: number[]; receivedBy: number };
}

export type ControlChange =
  /** `kept` is `null` for the first. A restart keeps that many entries of the log before it. */
  | ({ kind: 'origin'; origin: string; kept: number | null; reason: string | null } & NewKey)
  | ({ kind: 'key' } & NewKey)
  | ({ kind: 'hold' } & Hold)
  | { kind: 'release'; hold: string; reason: string | null; by: string }
  /** A row is kept for as long as any of these says. */
  | { kind: 'retention'; policies: Policy[]; by: string | null }
  /** `list` is the hash of the erased rows' keyed ids, which are stored beside the entry. */
  | { kind: 'erasure'; job: string; sweep: string; rows: number; list: Hash }
  | ({ kind: 'removal' } & Removal)
  /** An erasure has ended, and is never run again. */
  | { kind: 'receipt'; job: string };

/** An entry that changes the log's rules. Each names the hash of the one before, so the last vouches for them all. */
export type ControlEntry = ControlChange & { id: string; at: number; previous: Hash | null };

export type ControlEntryOfKind<Kind extends ControlChange['kind']> = Extract<ControlEntry, { kind: Kind }>;

export type LedgerEntry = Batch | ControlEntry;

/** `null` if the text is no JSON object. Its fields can be trusted only once the text is. */
export function readEntry(text: string): LedgerEntry | null {
  try {
    const entry = JSON.parse(text);
    return typeof entry === 'object' ? entry : null;
  } catch {
    return null;
  }
}
