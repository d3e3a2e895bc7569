// Builds the ledger's data in memory, for the tests beside it.
import { hash } from 'node:crypto';
import { computeRoot, hashLeaf, LedgerKey } from '@annals/tlog';
import { LedgerState, parseLink } from './state.ts';

export const [KEY, OTHER_KEY] = ['1', '2'].map((digit) => new LedgerKey(digit.repeat(64)));
export const NOON = Date.UTC(2026, 2, 10, 12);

/** Returns an id of 32 hex digits that stands for a name. */
export const makeId = (name) => hash('sha256', name).slice(0, 32);

export const originChange = (origin = 'annals/1', kept = null) => ({
  kind: 'origin',
  origin,
  kept,
  reason: null,
  publicKey: KEY.publicKey,
  erasureKey: KEY.wrapKey(Buffer.alloc(32, 7)),
});

/** Returns a chain that begins a log and then makes these changes. A change with `writtenWith` gets that key's HMAC. */
export function buildChain(...changes) {
  let previous = null;
  return [originChange(), ...changes].flatMap(({ writtenWith = KEY, ...change }, index) => {
    const id = change.id ?? makeId(`entry ${index}`);
    const text = JSON.stringify({ ...change, id, at: index, previous });
    previous = hashLeaf(text);
    const mac = writtenWith.mac(text);
    return parseLink({ id, text, mac, turn: index + 1, number: null, state: 'decree', subtrees: null });
  });
}

export const buildState = (...changes) => LedgerState.authenticate([KEY], buildChain(...changes));

export const buildLeaf = (fields = {}) => ({
  batch: makeId('batch'),
  position: 0,
  salt: makeId('salt'),
  id: makeId('row'),
  occurredAt: NOON,
  factsHash: hash('sha256', 'facts'),
  retentionMonths: 24,
  receivedAt: NOON * 1000,
  receiptHash: hash('sha256', 'arrival'),
  ...fields,
});

/** A Merkle tree with one entry for each of the letters. */
export function buildTree(letters, origin = 'annals/1') {
  const hashes = [...letters].map(hashLeaf);
  return {
    checkpoint: { origin, size: hashes.length, root: computeRoot(hashes) },
    paths: async (spans) =>
      spans.every(([, end]) => end <= hashes.length) ? spans.map((span) => computeRoot(hashes.slice(...span))) : null,
  };
}
