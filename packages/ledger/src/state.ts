import type { Policy } from '@annals/record';
import type { StoredEntry } from '@annals/store';
import {
  type ControlEntry,
  type ControlEntryOfKind,
  type Hash,
  hashLeaf,
  type LedgerKey,
  parseLedgerEntry,
  verifierKey,
} from '@annals/tlog';

export interface ChainLink {
  entry: ControlEntry;
  hash: Hash;
  stored: StoredEntry;
}

export interface HoldState {
  placed: ControlEntryOfKind<'hold'>;
  released: ControlEntryOfKind<'release'> | null;
}

export function parseLink(stored: StoredEntry): ChainLink[] {
  const decree = parseLedgerEntry(stored.text);
  return decree && decree.kind !== 'batch' ? [{ entry: decree, hash: hashLeaf(stored.text), stored }] : [];
}

/** What the decrees so far add up to. */
export class LedgerState {
  readonly links = new Map<Hash, ChainLink>();
  /** Whether each decree follows the one that it names. If not, the rest of this is a best guess. */
  readonly isUnbroken: boolean = true;
  readonly tip: Hash | null = null;
  /** The last decree that made a row safer from removal. */
  readonly lastSafeguard: Hash | null = null;
  readonly origins: ControlEntryOfKind<'origin'>[] = [];
  /** Every key that has signed, under each name that it has had. The current one is last. */
  readonly keys: { verifierKey: string; since: number }[] = [];
  readonly publicKey: string = '';
  readonly wrappedErasureKey: string = '';
  readonly wrappedDeadLetterKeys: string | undefined;
  readonly policies: readonly Policy[] = [];
  readonly holds = new Map<string, HoldState>();
  readonly erasures: (ControlEntryOfKind<'erasure'> & { turn: number })[] = [];
  readonly removals = new Map<string, ControlEntryOfKind<'removal'>>();
  readonly endedJobs = new Set<string>();

  /** `last` is the newest of `all` that is trusted. Each decree vouches for the one that it names. */
  constructor(all: readonly ChainLink[], last: ChainLink | undefined) {
    const byHash = new Map(all.map((link) => [link.hash, link]));
    const chain: ChainLink[] = [];
    for (let link = last; link; ) {
      chain.push(link);
      const { entry: decree, stored } = link;
      if (decree.previous === null) break;
      byHash.delete(link.hash);
      link = byHash.get(decree.previous);
      if (link) continue;
      this.isUnbroken = false;
      link = all.findLast((other) => other.stored.turn < stored.turn && byHash.has(other.hash));
    }

    for (const link of chain.reverse()) {
      const { entry: decree, hash, stored } = link;
      this.links.set(hash, link);
      this.tip = hash;
      if (decree.kind === 'origin') this.origins.push(decree);
      if (decree.kind === 'hold' || decree.kind === 'retention') this.lastSafeguard = hash;
      switch (decree.kind) {
        case 'origin':
        case 'key':
          this.publicKey = String(decree.publicKey);
          this.wrappedErasureKey = decree.erasureKey;
          this.wrappedDeadLetterKeys = decree.deadLetterKeys;
          this.keys.push({ verifierKey: verifierKey(this.origin, this.publicKey), since: decree.at });
          break;
        case 'hold':
          this.holds.set(decree.id, { placed: decree, released: null });
          break;
        case 'release':
          Object.assign(this.holds.get(decree.hold) ?? {}, { released: decree });
          break;
        case 'retention':
          this.policies = decree.policies;
          break;
        case 'erasure':
          this.erasures.push({ ...decree, turn: stored.turn });
          break;
        case 'removal':
          this.removals.set(decree.id, decree);
          break;
        case 'receipt':
          this.endedJobs.add(decree.job);
      }
    }
  }

  /** The state of the newest decree that one of these keys vouches for. */
  static authenticate(keys: readonly LedgerKey[], all: readonly ChainLink[]): LedgerState {
    return new LedgerState(
      all,
      all.findLast(({ stored }) => keys.some((key) => key.hasValidMac(stored))),
    );
  }

  get origin(): string {
    return this.origins.at(-1)?.origin ?? '';
  }

  get verifierKey(): string {
    return verifierKey(this.origin, this.publicKey);
  }

  get activeHolds(): ControlEntryOfKind<'hold'>[] {
    return [...this.holds.values()].flatMap(({ placed, released }) => (released ? [] : placed));
  }

  /** Whether a restart has put this origin behind the log. An origin's name begins with when it was made. */
  supersedes(origin: string): boolean {
    return this.origins.length > 1 && origin < this.origin;
  }
}
