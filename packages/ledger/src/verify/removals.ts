import { createHash } from 'node:crypto';
import { toUuid } from '@annals/record';
import { type LedgerView, streamRemovalTombstones, type Tombstone } from '@annals/store';
import type { Hash } from '@annals/tlog';
import type { Ledger } from '../ledger.ts';
import type { Discrepancy } from './discrepancy.ts';

/** What a removal's decree has of its stubs. They come a step at a time, each in the order of their seats. */
export class StubDigest {
  count = 0;
  readonly #digest = createHash('sha256');
  #last = '';

  add(stubs: readonly Tombstone[]): void {
    let lines = '';
    for (const { batch, position, hash } of stubs) {
      const line = `${batch} ${position} ${hash}\n`;
      // A step that was repeated after a crash left its stubs twice.
      if (line === this.#last) continue;
      this.#last = line;
      lines += line;
      this.count++;
    }
    this.#digest.update(lines);
  }

  end(): Hash {
    return this.#digest.digest('hex');
  }
}

/** `unknown`: no decree has its id. `spoiled`: its stubs are not the ones that were decreed. */
export type Soundness = 'sound' | 'spoiled' | 'unknown';

/** Tells which removals may excuse a row's absence. Each is checked once. */
export class Removals {
  /** What has been found since this was last emptied. */
  readonly found: Discrepancy[] = [];
  readonly #ledger: Ledger;
  readonly #view: LedgerView;
  readonly #checked = new Map<string, Soundness>();

  constructor(ledger: Ledger, view: LedgerView) {
    this.#ledger = ledger;
    this.#view = view;
  }

  /** Call it after reading the stubs, so that a removal that was decreed meanwhile is known. */
  async of(stubs: readonly Tombstone[]): Promise<(stub: Tombstone) => Soundness> {
    const unchecked = new Set(stubs.map(({ removal }) => removal)).difference(this.#checked);
    const decreed = unchecked.size > 0 ? (await this.#ledger.inspect()).state.removals : null;
    for (const id of unchecked) {
      const removal = decreed?.get(id);
      if (!removal) continue;
      const digest = new StubDigest();
      for await (const some of streamRemovalTombstones(this.#view, id)) digest.add(some);
      const isSound = digest.end() === removal.digest;
      this.#checked.set(id, isSound ? 'sound' : 'spoiled');
      const sentence = `Removal ${toUuid(id)}: it was sealed over ${removal.leaves} leaves, and the ${digest.count} that it now covers are not those`;
      if (!isSound) this.found.push({ kind: 'removal', id: toUuid(id), sentence });
    }
    return ({ removal }) => this.#checked.get(removal) ?? 'unknown';
  }
}
