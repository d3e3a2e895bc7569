// Rows in the order that they were sealed in, which no late event can get behind.

import type { Filters } from '@annals/filter';
import { fingerprintOf, MIB } from '@annals/record';
import { Outage } from '@annals/runtime';
import {
  atPositions,
  type LedgerView,
  matchDeliveries,
  type PositionedLeaf,
  type Render,
  type RowLocator,
  readEntriesById,
  readEntriesByNumber,
  readLeaves,
  readTombstones,
  type StoredVersion,
  storedVersions,
  type View,
  versionsOfRows,
} from '@annals/store';
import { type Batch, parseLedgerEntry } from '@annals/tlog';
import { type Ledger, openSignedTree, type VerifiedState } from './ledger.ts';

const LEAVES_PER_WINDOW = 2000;
const ENTRIES_PER_WINDOW = 500;
const PAGE_BYTES = 14 * MIB;

/** The next leaf to be read. */
export interface FeedPlace {
  origin: string;
  entry: number;
  position: number;
}

export interface FeedPage {
  /** Each as JSON. */
  rows: string[];
  next: FeedPlace;
  hasMore: boolean;
  /** Set if `next` is a row whose absence nothing explains. This is the place after it. */
  pastGap?: FeedPlace;
}

export interface FeedRequest {
  place: FeedPlace;
  filters: Filters;
  limit: number;
  render: Render;
}

interface Window {
  /** Each batch, with the positions that are read of it. */
  parts: { entry: number; batch: Batch; from: number; to: number }[];
  /** Where the next window begins. */
  entry: number;
  position: number;
}

const versionKey = ({ id, occurredAt }: RowLocator, fingerprint: string): string => id + fingerprint + occurredAt;
const keyOfLeaf = (leaf: PositionedLeaf): string => versionKey(leaf, fingerprintOf(leaf.factsHash));
const byKey = (versions: readonly StoredVersion[]): Map<string, StoredVersion> =>
  new Map(versions.map((version) => [versionKey(version, version.fingerprint), version]));

/** After a restart, a place among the entries that were lost goes back to the first entry that is new. */
function placeIn({ state }: VerifiedState, place: FeedPlace): FeedPlace {
  const { origin, origins } = state;
  if (place.origin === origin) return place;
  if (!state.supersedes(place.origin))
    throw new Outage('This cursor is of another log, or the log has been rolled back');
  const kept = Math.min(...origins.filter((later) => later.origin > place.origin).map((later) => later.kept ?? 0));
  return place.entry < kept ? { ...place, origin } : { origin, entry: kept, position: 0 };
}

/** Whole batches for as long as they fit, or else a part of one. It ends before an entry that is missing. */
async function windowAt(ledger: Ledger, place: FeedPlace, size: number): Promise<Window> {
  const window: Window = { parts: [], entry: place.entry, position: place.position };
  let room = LEAVES_PER_WINDOW;
  const end = Math.min(place.entry + ENTRIES_PER_WINDOW, size);
  for (const { number, text } of await readEntriesByNumber(ledger.stores.postgres, [place.entry, end])) {
    const batch = parseLedgerEntry(text);
    if (number !== window.entry || !batch) break;
    if (batch.kind === 'batch') {
      const from = window.position;
      if (window.parts.length > 0 && batch.leaves > room) break;
      const to = Math.min(from + room, batch.leaves);
      window.parts.push({ entry: number, batch, from, to });
      if (to < batch.leaves) return { ...window, position: to };
      room = from > 0 ? 0 : room - to;
    }
    Object.assign(window, { entry: number + 1, position: 0 });
  }
  return window;
}

/** The redeliveries among these leaves whose first delivery has its own place in the feed. */
async function repeatsAmong(
  ledger: Ledger,
  all: LedgerView,
  leaves: readonly PositionedLeaf[],
  stored: ReadonlyMap<string, StoredVersion>,
): Promise<Set<PositionedLeaf>> {
  const later = leaves.filter((leaf) => leaf.receivedAt > (stored.get(keyOfLeaf(leaf))?.receivedAt ?? leaf.receivedAt));
  if (later.length === 0) return new Set();
  const firsts = await readLeaves(all, matchDeliveries(later.flatMap((leaf) => stored.get(keyOfLeaf(leaf)) ?? [])));
  const entries = await readEntriesById(ledger.stores.postgres, [...new Set(firsts.map(({ batch }) => batch))]);
  // The rows of an abandoned batch may have arrived only after the feed had passed it.
  const done = new Set(entries.flatMap(({ id, state }) => (state === 'done' ? id : [])));
  const fed = new Set(firsts.filter(({ batch }) => done.has(batch)).map((leaf) => keyOfLeaf(leaf) + leaf.receivedAt));
  return new Set(later.filter((leaf) => fed.has(keyOfLeaf(leaf) + stored.get(keyOfLeaf(leaf))?.receivedAt)));
}

/** Reads one window. `view` is the caller's, and `all` only tells what is there. */
export async function readFeed(ledger: Ledger, all: LedgerView, view: View, request: FeedRequest): Promise<FeedPage> {
  const footing = await ledger.current();
  const size = openSignedTree(footing)?.size ?? 0;
  const place = placeIn(footing, request.place);
  const at = (entry: number, position: number): FeedPlace => ({ origin: place.origin, entry, position });
  if (place.entry > size) throw new Outage('This cursor is ahead of the log, which may have been rolled back');
  if (place.entry === size) return { rows: [], next: place, hasMore: false };

  const { parts, entry, position } = await windowAt(ledger, place, size);
  if (entry === place.entry && position === place.position)
    return { rows: [], next: place, hasMore: true, pastGap: at(entry + 1, 0) };
  const seats = atPositions({ batches: parts.map(({ batch }) => batch.id), ...(parts.length === 1 && parts[0]) });
  const leaves = parts.length > 0 ? await readLeaves(all, seats) : [];
  const stored = byKey(await storedVersions(all, leaves));
  const visible = byKey(await storedVersions(view, leaves, request.filters));
  const repeats = await repeatsAmong(ledger, all, leaves, visible);
  const present = new Map(
    leaves.filter((leaf) => stored.has(keyOfLeaf(leaf))).map((leaf) => [leaf.batch + leaf.position, leaf]),
  );

  const removed = new Set<string>();
  if (parts.reduce((sum, { from, to }) => sum + to - from, 0) > present.size) {
    const stubs = await readTombstones(all, seats);
    const { removals } = (await ledger.current()).state;
    for (const stub of stubs) if (removals.has(stub.removal)) removed.add(stub.batch + stub.position);
  }

  const chosen: PositionedLeaf[] = [];
  function choose(): Omit<FeedPage, 'rows'> {
    let bytes = 0;
    for (const { entry, batch, from, to } of parts) {
      for (let position = from; position < to; position++) {
        const leaf = present.get(batch.id + position);
        if (!leaf && batch.state === 'done' && !removed.has(batch.id + position))
          return { next: at(entry, position), hasMore: true, pastGap: at(entry, position + 1) };
        const version = leaf && !repeats.has(leaf) && visible.get(keyOfLeaf(leaf));
        if (!version) continue;
        bytes += version.bytes;
        if (chosen.length === request.limit || (chosen.length > 0 && bytes > PAGE_BYTES))
          return { next: at(entry, position), hasMore: true };
        chosen.push(leaf);
      }
    }
    return { next: at(entry, position), hasMore: entry < size };
  }
  const page = choose();

  const rendered = new Map<string, () => string>();
  for (const versions of await versionsOfRows(view, chosen)) {
    for (const version of versions) {
      const key = versionKey({ id: version.id, occurredAt: version.facts.occurredAt }, version.fingerprint);
      rendered.set(key, () => request.render(version, versions.length - 1));
    }
  }
  // One that has gone since it was seen is for the next read to explain.
  if (chosen.some((leaf) => !rendered.has(keyOfLeaf(leaf)))) return { rows: [], next: place, hasMore: true };
  return { ...page, rows: chosen.map((leaf) => rendered.get(keyOfLeaf(leaf))?.() ?? '') };
}

/** Where the feed begins, or where it ends now. */
export async function feedPlace(ledger: Ledger, end: 'beginning' | 'now'): Promise<FeedPlace> {
  const footing = await ledger.current();
  return { origin: footing.state.origin, entry: end === 'now' ? (openSignedTree(footing)?.size ?? 0) : 0, position: 0 };
}
