import { hash } from 'node:crypto';
import { Outage } from '@annals/runtime';
import { type Postgres, readErasedList } from '@annals/store';
import type { ControlEntryOfKind } from '@annals/tlog';
import { TAMPERED, type VerifiedState } from './ledger.ts';

const DIGEST_BYTES = 16;

export function unwrapErasureKey({ state, key }: VerifiedState): Buffer {
  const erasureKey = key.unwrapKey(state.wrappedErasureKey);
  if (!erasureKey) throw new Outage(TAMPERED);
  return erasureKey;
}

/** An id can be worked out from a guess at a message, so the list has it only under a key. Both have a fixed length. */
const digestOf = (erasureKey: string, id: string): string => hash('sha256', erasureKey + id).slice(0, 2 * DIGEST_BYTES);

/** Sorted, so that it tells nothing by its order. */
export function buildErasedList(footing: VerifiedState, ids: readonly string[]): Buffer {
  const erasureKey = unwrapErasureKey(footing).toString('hex');
  const digests = ids.map((id) => digestOf(erasureKey, id));
  return Buffer.from(digests.sort().join(''), 'hex');
}

/** `null` if it isn't the list that was decreed. */
export async function readAuthenticList(
  postgres: Postgres,
  erasure: ControlEntryOfKind<'erasure'>,
): Promise<Buffer | null> {
  const list = await readErasedList(postgres, erasure.id);
  return hash('sha256', list) === erasure.list ? list : null;
}

/** The ids that are never to be stored again. */
export class ErasedRows {
  readonly #postgres: Postgres;
  readonly #digests = new Set<string>();
  readonly #read = new Set<string>();

  constructor(postgres: Postgres) {
    this.#postgres = postgres;
  }

  /** The test for an id, or `null` if nothing has been erased. */
  async asOf(footing: VerifiedState): Promise<((id: string) => boolean) | null> {
    const { erasures } = footing.state;
    if (erasures.length === 0) return null;
    for (const erasure of erasures.filter(({ id }) => !this.#read.has(id))) {
      const list = await readAuthenticList(this.#postgres, erasure);
      if (!list) throw new Outage(TAMPERED);
      for (let at = 0; at < list.length; at += DIGEST_BYTES)
        this.#digests.add(list.toString('hex', at, at + DIGEST_BYTES));
      this.#read.add(erasure.id);
    }
    const erasureKey = unwrapErasureKey(footing).toString('hex');
    return (id) => this.#digests.has(digestOf(erasureKey, id));
  }
}
