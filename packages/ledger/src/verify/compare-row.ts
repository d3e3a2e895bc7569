// Compares what is stored of one row with its leaves.

import { FACT_KINDS, FACT_NAMES, fingerprintOf, hashOfFacts, toUuid } from '@annals/record';
import type { PositionedLeaf, StoredCopy } from '@annals/store';
import { type Hash, hashArrival } from '@annals/tlog';
import type { Discrepancy } from './discrepancy.ts';

const JSON_FACTS = FACT_NAMES.filter((name) => FACT_KINDS[name] === 'json');

/**
 * What a leaf says of its row. `due`: it must be there. `optional`: it may be, as its batch never ended or a removal is
 * taking it. `removed`: it must not be. `void`: nothing, since no batch of Annals' has this leaf.
 */
export type LeafStatus = 'due' | 'optional' | 'removed' | 'void';

export type WeighedLeaf = PositionedLeaf & { force: LeafStatus };

/** What is kept in memory of a copy. */
export interface HashedCopy
  extends Pick<StoredCopy, 'fingerprint' | 'receivedAt' | 'retentionMonths' | 'hasValidDerivedColumns' | 'matches'> {
  /** `null` if its facts aren't ones that Annals could have stored. */
  factsHash: Hash | null;
  receiptHash: Hash;
}

export interface RowEvidence {
  id: string;
  occurredAt: number;
  leaves: WeighedLeaf[];
  copies: HashedCopy[];
}

export function hashCopy({
  facts,
  arrival: receipt,
  fingerprint,
  receivedAt,
  retentionMonths,
  hasValidDerivedColumns,
  matches,
}: StoredCopy): HashedCopy {
  let factsHash: Hash | null = hashOfFacts(facts);
  try {
    // JSON is hashed as it stands. If it needn't be whole, the next fact could be moved into its column unnoticed.
    for (const name of JSON_FACTS) JSON.parse(String(facts[name]));
  } catch {
    factsHash = null;
  }
  return {
    factsHash,
    receiptHash: hashArrival(receipt),
    fingerprint,
    receivedAt,
    retentionMonths,
    hasValidDerivedColumns,
    matches,
  };
}

const isOfVersion = (copy: HashedCopy, leaf: WeighedLeaf): boolean => copy.factsHash === leaf.factsHash;
const isOfDelivery = (copy: HashedCopy, leaf: WeighedLeaf): boolean => copy.receivedAt === leaf.receivedAt;

/** What sets a copy apart from a leaf, or `null` if it is that leaf's. */
function differenceOf(copy: HashedCopy, leaf: WeighedLeaf): string | null {
  if (!isOfVersion(copy, leaf)) return 'its facts have been changed';
  if (!isOfDelivery(copy, leaf) || copy.receiptHash !== leaf.receiptHash) return 'its receipt has been changed';
  if (copy.retentionMonths !== leaf.retentionMonths)
    return `its retention has been changed from ${leaf.retentionMonths} to ${copy.retentionMonths} months`;
  const isFiledRight = copy.hasValidDerivedColumns && copy.fingerprint === fingerprintOf(leaf.factsHash);
  return isFiledRight ? null : 'a column that merges or searches go by has been changed';
}

export function judge({ id, occurredAt, leaves, copies }: RowEvidence): Discrepancy[] {
  const found: Discrepancy[] = [];
  const say = (kind: Discrepancy['kind'], what: string): void => {
    const sentence = `Row ${toUuid(id)}, of ${new Date(occurredAt).toJSON() ?? 'an impossible time'}: ${what}`;
    if (!found.some((earlier) => earlier.sentence === sentence)) found.push({ kind, id: toUuid(id), sentence });
  };
  const real = leaves.filter(({ force }) => force !== 'void');
  /** For each version, the earliest receipt that a sound copy has. */
  const earliest = new Map<Hash, number>();
  const unmatched: HashedCopy[] = [];

  for (const copy of copies) {
    const own = real.find((leaf) => differenceOf(copy, leaf) === null);
    if (own?.force === 'removed') say('returned', 'it was removed, and is back');
    if (own) earliest.set(own.factsHash, Math.min(copy.receivedAt, earliest.get(own.factsHash) ?? copy.receivedAt));
    else unmatched.push(copy);
  }

  const blamed = new Set<Hash>();
  for (const copy of unmatched) {
    const lacking = real.filter(({ factsHash }) => !earliest.has(factsHash));
    const nearest =
      real.find((leaf) => isOfVersion(copy, leaf) && isOfDelivery(copy, leaf)) ??
      real.find((leaf) => isOfVersion(copy, leaf)) ??
      lacking.find((leaf) => isOfDelivery(copy, leaf) || copy.fingerprint === fingerprintOf(leaf.factsHash));
    if (nearest) {
      blamed.add(nearest.factsHash);
      say('altered', differenceOf(copy, nearest) ?? '');
    } else if (leaves.some((leaf) => isOfVersion(copy, leaf))) {
      say('forged', 'it has a leaf, but of no batch that Annals registered');
    } else {
      say('inserted', real.length > 0 ? 'it has a version that Annals never stored' : 'the ledger has no leaf for it');
    }
  }

  // The first receipt of each version decides which one readers get.
  for (const { force, factsHash, receivedAt } of real) {
    if (force !== 'due' || blamed.has(factsHash)) continue;
    const first = earliest.get(factsHash);
    if (first === undefined) say('missing', copies.length > 0 ? 'one of its versions is missing' : 'it is missing');
    else if (first > receivedAt) say('altered', 'its first receipt has been replaced by a later one');
  }
  return found;
}
