import { toUuid } from '@annals/record';
import { type Postgres, readEntriesByNumber, readSubtrees, type StoredEntry } from '@annals/store';
import { Frontier, hashLeaf, type LedgerEntry, parseLedgerEntry, type Span, type Tree } from '@annals/tlog';
import { LRUCache } from 'lru-cache';
import { areConsistent, createPathReader } from '../rollback.ts';
import type { Discrepancy } from './discrepancy.ts';

const PAGE_SIZE = 1000;
const MAX_CACHED_PAGES = 20;

export interface SealedPage {
  stored: StoredEntry[];
  /** The texts that the signed tree has in this page. The set is empty if the stored entries don't add up to the tree. */
  provenTexts: Set<string>;
  found: Discrepancy[];
}

/** Returns `null` unless the text is a JSON object with the id that the entry is stored under. */
export function parseStoredEntry({ id, text }: StoredEntry): LedgerEntry | null {
  const entry = parseLedgerEntry(text);
  return entry?.id === id ? entry : null;
}

/** Reads the entries of a signed tree, and checks them against the tree one page at a time. */
export class SealedEntries {
  readonly size: number;
  readonly #postgres: Postgres;
  readonly #tree: Tree | null;
  readonly #pages = new LRUCache<number, SealedPage>({ max: MAX_CACHED_PAGES });

  constructor(postgres: Postgres, tree: Tree | null) {
    this.#postgres = postgres;
    this.#tree = tree;
    this.size = tree?.size ?? 0;
  }

  /** The number of each page's first entry. */
  get pageStarts(): number[] {
    return Array.from({ length: Math.ceil(this.size / PAGE_SIZE) }, (_, index) => index * PAGE_SIZE);
  }

  covers({ number }: StoredEntry): boolean {
    return number !== null && number >= 0 && number < this.size;
  }

  /** Returns the page that contains the entry with this number. */
  async readPage(number: number): Promise<SealedPage> {
    const start = number - (number % PAGE_SIZE);
    const page = this.#pages.get(start) ?? (await this.#checkPage([start, Math.min(start + PAGE_SIZE, this.size)]));
    this.#pages.set(start, page);
    return page;
  }

  async #checkPage([start, end]: Span): Promise<SealedPage> {
    const stored = await readEntriesByNumber(this.#postgres, [start, end]);
    const [roots] = (await readSubtrees(this.#postgres, [[0, start]])) ?? [];
    const frontier = new Frontier(start, roots ?? []);
    const withWrongSubtrees = stored.filter(
      ({ text, subtrees }) => frontier.append(hashLeaf(text)).join('') !== subtrees,
    );
    const isComplete =
      roots && stored.length === end - start && stored.every(({ number }, at) => number === start + at);
    const isSigned =
      isComplete && this.#tree && (await areConsistent(createPathReader(this.#postgres), frontier, this.#tree));

    const found: Discrepancy[] = [];
    const report = ({ id, number }: StoredEntry, what: string): void =>
      void found.push({ kind: 'entry', id: toUuid(id), sentence: `Entry ${number} (${toUuid(id)}): ${what}` });
    if (isSigned) {
      for (const entry of withWrongSubtrees) report(entry, 'the hashes that proofs take from it have been changed');
      for (const entry of stored) if (!parseStoredEntry(entry)) report(entry, 'its id has been changed');
      return { stored, provenTexts: new Set(stored.map(({ text }) => text)), found };
    }

    // The page doesn't add up to the signed tree, so we try to name the entries that are at fault.
    const numbers = new Set(stored.map(({ number }) => number));
    for (let number = start; number < end; number++)
      if (!numbers.has(number)) found.push({ kind: 'entry', id: null, sentence: `Entry ${number} is missing` });
    for (const entry of stored)
      if (!entry.subtrees?.startsWith(hashLeaf(entry.text))) report(entry, 'it has been changed');
    if (found.length === 0) {
      const sentence = `Entries ${start} to ${end - 1} are not those of the signed tree`;
      found.push({ kind: 'entry', id: null, sentence });
    }
    return { stored, provenTexts: new Set(), found };
  }
}
