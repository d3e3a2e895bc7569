import {
  type Among,
  atPositionsOfLeaves,
  type LedgerView,
  type PositionedLeaf,
  readEntriesById,
  readLeaves,
  readTombstones,
  type StoredEntry,
  streamCopies,
} from '@annals/store';
import type { Batch, LedgerEntry, Tree } from '@annals/tlog';
import { LRUCache } from 'lru-cache';
import type { Ledger } from '../ledger.ts';
import { rebuild } from './batches.ts';
import { hashCopy, judge, type LeafStatus, type RowEvidence } from './compare-row.ts';
import type { Discrepancy } from './discrepancy.ts';
import { Removals } from './removals.ts';
import { entryOf, SealedEntries } from './sealed-entries.ts';

const IDS_PER_QUERY = 5000;
const BATCHES_REMEMBERED = 100_000;
/** A row whose leaves change at every look is reported as it was at the last. */
const MAX_LOOKS = 10;

export type ExaminedRow = RowEvidence & { found: Discrepancy[] };

const keyOf = (id: string, occurredAt: number): string => id + occurredAt;

const ledgerSideOf = (row: RowEvidence | undefined): string =>
  (row?.leaves ?? [])
    .map(({ batch, position, force }) => `${batch} ${position} ${force}`)
    .sort()
    .join();

/** Compares rows with the ledger while both are being written. */
export class Inspector {
  readonly view: LedgerView;
  readonly sealed: SealedEntries;
  readonly removals: Removals;
  readonly #ledger: Ledger;
  readonly #wholeBatches = new LRUCache<string, true>({ max: BATCHES_REMEMBERED });

  constructor(ledger: Ledger, tree: Tree | null, signal: AbortSignal) {
    this.#ledger = ledger;
    this.view = ledger.view(signal);
    this.sealed = new SealedEntries(ledger.stores.postgres, tree);
    this.removals = new Removals(ledger, this.view);
  }

  /**
   * Each row that has a copy or a leaf among these. A discrepancy counts only if the ledger said the same of the row
   * before and after its copies were read, since a write or a removal in between would look like one.
   */
  async examine(among: Among, questions: readonly Among[] = []): Promise<ExaminedRow[]> {
    const settled: ExaminedRow[] = [];
    let rows = await this.#ledgerSide(among);
    let open: Set<string> | null = null;
    for (let looks = 1; ; looks++) {
      for await (const copies of streamCopies(this.view, among, questions)) {
        for (const copy of copies) rowIn(rows, copy.id, copy.facts.occurredAt).copies.push(hashCopy(copy));
      }
      const suspects = new Map<string, ExaminedRow>();
      for (const [key, row] of rows) {
        if (open && !open.has(key)) continue;
        row.found = judge(row);
        if (row.found.length > 0) suspects.set(key, row);
        else settled.push(row);
      }
      if (suspects.size === 0) return settled;

      rows = await this.#ledgerSide(among);
      open = new Set();
      for (const [key, row] of suspects) {
        if (looks === MAX_LOOKS || ledgerSideOf(row) === ledgerSideOf(rows.get(key))) settled.push(row);
        else open.add(key);
      }
      if (open.size === 0) return settled;
    }
  }

  /**
   * Those of these rows that a removal may take without covering anything up: they match their leaves, and those add up
   * to their batches. A row that is back after its removal may be removed again.
   */
  async removable(rows: readonly ExaminedRow[]): Promise<Set<ExaminedRow>> {
    const leavesOf = (row: ExaminedRow): PositionedLeaf[] => row.leaves.filter(({ force }) => force !== 'void');
    const matching = rows.filter(({ found }) => found.every(({ kind }) => kind === 'returned'));
    const unchecked = matching.flatMap(leavesOf).filter(({ batch }) => !this.#wholeBatches.get(batch));
    for await (const rebuilt of rebuild(this.view, this.removals, [...(await this.#batchesOf(unchecked)).values()]))
      for (const { batch, isWhole } of rebuilt) if (isWhole) this.#wholeBatches.set(batch.id, true);
    return new Set(matching.filter((row) => leavesOf(row).every(({ batch }) => this.#wholeBatches.has(batch))));
  }

  /** Those of these entries that Annals wrote, as they now stand. */
  async authentic(stored: readonly StoredEntry[]): Promise<LedgerEntry[]> {
    const keys = await this.#ledger.keyring();
    const entries: LedgerEntry[] = [];
    for (const one of stored.toSorted((a, b) => (a.number ?? 0) - (b.number ?? 0))) {
      const entry = entryOf(one);
      const isVouched = one.state !== 'refused' && keys.some((key) => key.hasValidMac(one));
      // A batch was vouched for while it was pending too, so only `done` is taken on an HMAC if there is a tree to ask.
      const isFinal = isVouched && entry?.kind === 'batch' && entry.state === 'done';
      const proven = !isFinal && this.sealed.covers(one) ? (await this.sealed.runAt(one.number ?? 0)).proven : null;
      if (entry && (proven?.size ? proven.has(one.text) : isVouched)) entries.push(entry);
    }
    return entries;
  }

  async #ledgerSide(among: Among): Promise<Map<string, ExaminedRow>> {
    const { state, head } = await this.#ledger.inspect();
    const leaves = await readLeaves(this.view, among);
    const batches = await this.#batchesOf(leaves);
    const hasRemovals = (await this.#ledger.inspect()).state.removals.size > 0;
    const stubs = hasRemovals && leaves.length > 0 ? await readTombstones(this.view, atPositionsOfLeaves(among)) : [];
    const soundnessOf = await this.removals.of(stubs);
    const removed = new Map<string, LeafStatus>();
    for (const stub of stubs.filter((one) => soundnessOf(one) === 'sound')) {
      const hadEnded = state.removals.has(stub.removal) && stub.removal !== head.sweep;
      const seat = `${stub.batch} ${stub.position}`;
      if (removed.get(seat) !== 'optional') removed.set(seat, hadEnded ? 'removed' : 'optional');
    }

    const rows = new Map<string, ExaminedRow>();
    for (const leaf of leaves) {
      const { id, occurredAt, position } = leaf;
      const batch = batches.get(leaf.batch);
      const belongs = batch && position < batch.leaves && batch.from <= occurredAt && occurredAt < batch.to;
      const excused = removed.size > 0 ? removed.get(`${leaf.batch} ${position}`) : undefined;
      const force: LeafStatus = belongs ? (excused ?? (batch.state === 'done' ? 'due' : 'optional')) : 'void';
      rowIn(rows, id, occurredAt).leaves.push(Object.assign(leaf, { force }));
    }
    return rows;
  }

  /** The batches that can vouch for these leaves. One that never ended can only if all of its leaves arrived. */
  async #batchesOf(leaves: readonly PositionedLeaf[]): Promise<Map<string, Batch>> {
    const ids = [...new Set(leaves.map(({ batch }) => batch))];
    const batches = new Map<string, Batch>();
    for (let start = 0; start < ids.length; start += IDS_PER_QUERY) {
      const stored = await readEntriesById(this.#ledger.stores.postgres, ids.slice(start, start + IDS_PER_QUERY));
      for (const entry of await this.authentic(stored)) if (entry.kind === 'batch') batches.set(entry.id, entry);
    }
    const unended = [...batches.values()].filter(({ state }) => state !== 'done');
    for await (const rebuilt of rebuild(this.view, this.removals, unended))
      for (const { batch, isWhole } of rebuilt) if (!isWhole) batches.delete(batch.id);
    return batches;
  }
}

function rowIn(rows: Map<string, ExaminedRow>, id: string, occurredAt: number): ExaminedRow {
  const key = keyOf(id, occurredAt);
  let row = rows.get(key);
  if (!row) {
    row = { id, occurredAt, leaves: [], copies: [], found: [] };
    rows.set(key, row);
  }
  return row;
}
