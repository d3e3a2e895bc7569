import { toUuid } from '@annals/record';
import { type Postgres, readEntriesByNumber, readSubtrees, type StoredEntry } from '@annals/store';
import { Frontier, hashLeaf, type LedgerEntry, parseLedgerEntry, type Span, type Tree } from '@annals/tlog';
import { LRUCache } from 'lru-cache';
import { areConsistent } from '../witness.ts';
import type { Discrepancy } from './discrepancy.ts';

const RUN_LENGTH = 1000;

export interface Run {
  stored: StoredEntry[];
  /** The texts that the signed tree has in this run. None, if the stored ones don't add up to it. */
  proven: Set<string>;
  found: Discrepancy[];
}

/** The entries of a signed tree, checked against it a run at a time. */
export class SealedEntries {
  readonly size: number;
  readonly #postgres: Postgres;
  readonly #tree: Tree | null;
  readonly #runs = new LRUCache<number, Run>({ max: 20 });

  constructor(postgres: Postgres, tree: Tree | null) {
    this.#postgres = postgres;
    this.#tree = tree;
    this.size = tree?.size ?? 0;
  }

  /** The number of each run's first entry. */
  get starts(): number[] {
    return Array.from({ length: Math.ceil(this.size / RUN_LENGTH) }, (_, at) => at * RUN_LENGTH);
  }

  covers({ number }: StoredEntry): boolean {
    return number !== null && number >= 0 && number < this.size;
  }

  /** The run that has an entry of this number. */
  async runAt(number: number): Promise<Run> {
    const start = number - (number % RUN_LENGTH);
    const run = this.#runs.get(start) ?? (await this.#check([start, Math.min(start + RUN_LENGTH, this.size)]));
    this.#runs.set(start, run);
    return run;
  }

  async #check([start, end]: Span): Promise<Run> {
    const stored = await readEntriesByNumber(this.#postgres, [start, end]);
    const [edge] = (await readSubtrees(this.#postgres, [[0, start]])) ?? [];
    const frontier = new Frontier(start, edge ?? []);
    const stale = stored.filter(({ text, subtrees }) => frontier.append(hashLeaf(text)).join('') !== subtrees);
    const isWhole = edge && stored.length === end - start && stored.every(({ number }, at) => number === start + at);
    const isSigned = isWhole && this.#tree && (await areConsistent(this.#postgres, frontier, this.#tree));

    const found: Discrepancy[] = [];
    const about = ({ id, number }: StoredEntry, what: string): void =>
      void found.push({ kind: 'entry', id: toUuid(id), sentence: `Entry ${number} (${toUuid(id)}): ${what}` });
    if (isSigned) {
      for (const entry of stale) about(entry, 'the hashes that proofs take from it have been changed');
      for (const entry of stored)
        if (parseLedgerEntry(entry.text)?.id !== entry.id) about(entry, 'its id has been changed');
      return { stored, proven: new Set(stored.map(({ text }) => text)), found };
    }
    const numbers = new Set(stored.map(({ number }) => number));
    for (let number = start; number < end; number++)
      if (!numbers.has(number)) found.push({ kind: 'entry', id: null, sentence: `Entry ${number} is missing` });
    for (const entry of stored)
      if (!entry.subtrees?.startsWith(hashLeaf(entry.text))) about(entry, 'it has been changed');
    if (found.length === 0)
      found.push({
        kind: 'entry',
        id: null,
        sentence: `Entries ${start} to ${end - 1} are not those of the signed tree`,
      });
    return { stored, proven: new Set(), found };
  }
}

export const entryOf = ({ id, text }: StoredEntry): LedgerEntry | null => {
  const entry = parseLedgerEntry(text);
  return entry?.id === id ? entry : null;
};
