// One attempt to store rows: register it as pending, insert its leaves, insert its rows, and mark it done.
// The registration comes first, so whatever reaches ClickHouse is vouched for, wherever the attempt dies.

import { monthOf } from '@annals/record';
import { Outage, pause } from '@annals/runtime';
import { type AuthenticatedEntry, endBatch, type Postgres, registerBatch, renewBatch } from '@annals/store';
import { type Batch, computeRoot, hashRowLeaf, type Leaf, type LedgerKey, type Period } from '@annals/tlog';
import type { VerifiedState } from './ledger.ts';

const DAY_MS = 86_400_000;
const RENEW_EVERY_MS = 2000;
/** Half of the lease. */
const SURELY_HELD_MS = 5000;

export function authenticateBatch(batch: Batch, key: LedgerKey): AuthenticatedEntry {
  const text = JSON.stringify(batch);
  return { id: batch.id, text, mac: key.mac(text) };
}

/** Whole days, since it is kept for ever, and may be that of one erased row. */
export function computePeriod(leaves: readonly Leaf[]): Period {
  let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { occurredAt } of leaves) [first, last] = [Math.min(first, occurredAt), Math.max(last, occurredAt)];
  return { from: Math.floor(first / DAY_MS) * DAY_MS, to: (Math.floor(last / DAY_MS) + 1) * DAY_MS };
}

/** `leaves` are in order, and not none. */
export function buildBatch(id: string, leaves: readonly Leaf[], state: Batch['state']): Batch {
  const at = Math.floor((leaves[0]?.receivedAt ?? 0) / 1000);
  return {
    kind: 'batch',
    id,
    at,
    state,
    leaves: leaves.length,
    root: computeRoot(leaves.map(hashRowLeaf)),
    ...computePeriod(leaves),
  };
}

/**
 * Runs the inserts in turn, between the registration and its end. False, with nothing written, if the footing is out of
 * date or one of the rows' months is being expired.
 */
export async function writeBatch(
  postgres: Postgres,
  { state, key }: VerifiedState,
  id: string,
  leaves: readonly Leaf[],
  inserts: readonly (() => Promise<void>)[],
): Promise<boolean> {
  const batch = buildBatch(id, leaves, 'pending');
  const days = new Set(leaves.map(({ occurredAt }) => Math.floor(occurredAt / DAY_MS)));
  const months = new Set(days.values().map((day) => monthOf(day * DAY_MS)));
  let heldAt = performance.now();
  if (!(await registerBatch(postgres, authenticateBatch(batch, key), state.tip, [...months]))) return false;

  const overdue = (): Outage => new Outage('An insert took so long that the ledger gave it up');
  async function renew(): Promise<void> {
    const askedAt = performance.now();
    if (!(await renewBatch(postgres, id))) throw overdue();
    heldAt = askedAt;
  }
  const ended = new AbortController();
  void (async () => {
    for (await pause(RENEW_EVERY_MS, ended.signal); !ended.signal.aborted; await pause(RENEW_EVERY_MS, ended.signal))
      await renew().catch(() => {});
  })();

  try {
    for (const insert of inserts) {
      if (performance.now() - heldAt > SURELY_HELD_MS) await renew();
      await insert();
    }
  } catch (error) {
    // If this fails too, the lease runs out.
    void endBatch(postgres, authenticateBatch({ ...batch, state: 'abandoned' }, key), 'abandoned').catch(() => {});
    throw error;
  } finally {
    ended.abort();
  }
  if (!(await endBatch(postgres, authenticateBatch({ ...batch, state: 'done' }, key), 'done'))) throw overdue();
  return true;
}
