import { toUuid } from '@annals/record';
import { ENTRIES_PER_PAGE, planChunks, readUnsealedEntries, type StoredEntry } from '@annals/store';
import { hashLeaf, type Period } from '@annals/tlog';
import type { Ledger } from '../ledger.ts';
import { rebuild } from './batches.ts';
import type { Discrepancy } from './discrepancy.ts';
import { type CheckedHead, checkHead } from './head.ts';
import { Inspector } from './inspector.ts';
import { entryOf } from './sealed-entries.ts';

/** Rebuilding the batches is about this much of the work. */
const BATCHES_SHARE = 0.25;

export interface Progress {
  found: Discrepancy[];
  /** Rows that are as they were stored. */
  intact: number;
  /** How much of the whole this was, from 0 to 1. */
  share: number;
}

/** A part of the work that needs no other, and little memory. */
export type Step = () => AsyncGenerator<Progress>;

export interface Verification extends Pick<CheckedHead, 'tree' | 'unsealed' | 'isWitnessed'> {
  /** The origins that the log had before it was restarted. */
  earlierOrigins: string[];
  /** Rows that sealed removals took. For a period, those of every removal that reaches into it. */
  expired: number;
  erased: number;
  steps: Step[];
}

export const overlaps = ({ from, to }: Period, wanted: Partial<Period>): boolean =>
  from < (wanted.to ?? Number.POSITIVE_INFINITY) && to > (wanted.from ?? Number.NEGATIVE_INFINITY);

/** Plans the check of every row that occurred in a period. `saved` are checkpoints that the log must extend. */
export async function planVerification(
  ledger: Ledger,
  period: Partial<Period>,
  saved: readonly string[],
  signal: AbortSignal,
): Promise<Verification> {
  const { state, tree, unsealed, isWitnessed, found } = await checkHead(ledger, saved);
  const inspector = new Inspector(ledger, tree, signal);
  const { view, sealed, removals } = inspector;
  const told = (more: Discrepancy[], share = 0, intact = 0): Progress => ({
    found: [...removals.found.splice(0), ...more],
    intact,
    share,
  });

  async function* checkBatches(stored: readonly StoredEntry[], share: number): AsyncGenerator<Progress> {
    const entries = await inspector.authentic(stored);
    const batches = entries.flatMap((entry) => (entry.kind === 'batch' && overlaps(entry, period) ? entry : []));
    for await (const rebuilt of rebuild(view, removals, batches))
      yield told(
        rebuilt.flatMap((batch) => batch.found),
        (share * rebuilt.length) / batches.length,
      );
    if (batches.length === 0) yield told([], share);
  }

  const about = ({ id }: StoredEntry, what: string): Discrepancy => ({
    kind: 'entry',
    id: toUuid(id),
    sentence: `Entry ${toUuid(id)}: ${what}`,
  });

  const checkRun = (start: number): Step =>
    async function* () {
      const { stored, proven, found } = await sealed.runAt(start);
      const { links } = (await ledger.inspect()).state;
      const hidden = stored.filter(
        (one) => proven.has(one.text) && entryOf(one)?.kind !== 'batch' && !links.has(hashLeaf(one.text)),
      );
      yield told([
        ...found,
        ...hidden.map((one) => about(one, 'it is a sealed decree, and has been put out of force')),
      ]);
      yield* checkBatches(stored, BATCHES_SHARE / sealed.starts.length);
    };

  async function* checkUnsealed(): AsyncGenerator<Progress> {
    for (let turn = Number.MIN_SAFE_INTEGER, isFull = true; isFull; ) {
      const stored = await readUnsealedEntries(ledger.stores.postgres, sealed.size, turn);
      const { links } = (await ledger.inspect()).state;
      const batches = new Set(
        (await inspector.authentic(stored)).flatMap(({ kind, id }) => (kind === 'batch' ? id : [])),
      );
      const forged = stored.filter(({ id, text }) => !batches.has(id) && !links.has(hashLeaf(text)));
      yield told(
        forged.map((one) =>
          about(one, `it is a forged ${entryOf(one)?.kind === 'removal' ? 'removal' : 'registration'}`),
        ),
      );
      yield* checkBatches(stored, 0);
      turn = stored.at(-1)?.turn ?? turn;
      isFull = stored.length === ENTRIES_PER_PAGE;
    }
  }

  const stretches = await planChunks(view, period);
  const total = stretches.reduce((sum, { size }) => sum + size, 0) || 1;
  const checkStretches = stretches.map(
    ({ condition: among, size }): Step =>
      async function* () {
        const rows = await inspector.examine(among);
        const intact = rows.filter((row) => row.copies.length > 0 && row.found.length === 0).length;
        yield told(
          rows.flatMap((row) => row.found),
          ((1 - BATCHES_SHARE) * size) / total,
          intact,
        );
      },
  );

  const removedBy = (cause: string): number =>
    state.removals
      .values()
      .reduce((sum, removal) => sum + (removal.cause === cause && overlaps(removal, period) ? removal.rows : 0), 0);
  return {
    tree,
    unsealed,
    isWitnessed,
    earlierOrigins: state.origins.slice(0, -1).map(({ origin }) => origin),
    expired: removedBy('expiry'),
    erased: removedBy('erasure'),
    steps: [
      async function* () {
        yield told(found);
      },
      ...sealed.starts.map(checkRun),
      checkUnsealed,
      ...checkStretches,
    ],
  };
}
