// Checks that a removal's tombstones are the ones that its control entry covers.
import { createHash } from 'node:crypto';
import { toUuid } from '@annals/record';
import { type LedgerView, streamRemovalTombstones, type Tombstone } from '@annals/store';
import type { Hash } from '@annals/tlog';
import type { Ledger } from '../ledger.ts';
import type { Discrepancy } from './discrepancy.ts';

/** Computes the `digest` of a removal's control entry. Add the tombstones in order of step, batch and position. */
export class TombstoneDigest {
  count = 0;
  readonly #digest = createHash('sha256');
  #lastLine = '';

  add(tombstones: readonly Tombstone[]): void {
    let lines = '';
    for (const { batch, position, hash } of tombstones) {
      const line = `${batch} ${position} ${hash}\n`;
      // A step that was repeated after a crash has written its tombstones twice.
      if (line === this.#lastLine) continue;
      this.#lastLine = line;
      lines += line;
      this.count++;
    }
    this.#digest.update(lines);
  }

  end(): Hash {
    return this.#digest.digest('hex');
  }
}

/** A removal is `altered` if its tombstones don't match its digest, and `unknown` if no control entry has its id. */
export type RemovalStatus = 'valid' | 'altered' | 'unknown';

/** Tells which removals can explain a row's absence. It checks each committed removal once. */
export class RemovalChecker {
  readonly #ledger: Ledger;
  readonly #view: LedgerView;
  readonly #checked = new Map<string, RemovalStatus>();
  readonly #found: Discrepancy[] = [];

  constructor(ledger: Ledger, view: LedgerView) {
    this.#ledger = ledger;
    this.#view = view;
  }

  /**
   * Returns a function that gives the status of each tombstone's removal. The ledger is read after the tombstones were,
   * so a removal that was committed in between is known.
   */
  async check(tombstones: readonly Tombstone[]): Promise<(tombstone: Tombstone) => RemovalStatus> {
    const unchecked = new Set(tombstones.map(({ removal }) => removal)).difference(this.#checked);
    const committed = unchecked.size > 0 ? (await this.#ledger.readUnverified()).state.removals : null;
    for (const id of unchecked) {
      const removal = committed?.get(id);
      if (!removal) continue;
      const digest = new TombstoneDigest();
      for await (const page of streamRemovalTombstones(this.#view, id)) digest.add(page);
      const isValid = digest.end() === removal.digest;
      this.#checked.set(id, isValid ? 'valid' : 'altered');
      const sentence = `Removal ${toUuid(id)}: it was sealed over ${removal.leaves} leaves, and the ${digest.count} that it now covers are not those`;
      if (!isValid) this.#found.push({ kind: 'removal', id: toUuid(id), sentence });
    }
    return ({ removal }) => this.#checked.get(removal) ?? 'unknown';
  }

  /** Returns the discrepancies that have been found since the last call. */
  takeDiscrepancies(): Discrepancy[] {
    return this.#found.splice(0);
  }
}
