import { decompressZstd, type PayloadPointer } from '@annals/formats';
import { fitsLength, LIMITS, MIB, Rejected } from '@annals/record';
import { describeError, type Finding, fault, Outage, ok, type Settings } from '@annals/runtime';
import pLimit, { type LimitFunction } from 'p-limit';
import { createHttpPayloadStore } from './http-store.ts';
import { type PayloadStore, payloadUnavailable } from './store.ts';

const FETCH_TIMEOUT_MS = 20_000;
const MAX_CONCURRENT_FETCHES = 4;
/** Matches a `.` or `..` step in an id. A server that decodes a path before resolving it would follow that out of the store. */
const DOT_SEGMENT = /(^|[/\\])\.\.?([/\\;]|$)/;

interface ConfiguredStore {
  store: PayloadStore;
  /** Retries have slots of their own, so that objects which hang can't hold up the first attempt at another. */
  slots: Record<'first' | 'retry', LimitFunction>;
}

async function readUpToMessageLimit(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const received: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > LIMITS.messageBytes) {
      throw new Rejected('too_large', `The offloaded payload is larger than ${LIMITS.messageBytes / MIB} MiB`);
    }
    received.push(chunk);
  }
  return Buffer.concat(received);
}

/** The payload stores that ANNALS_PAYLOAD_STORES names. */
export class PayloadStores {
  readonly #stores = new Map<string, ConfiguredStore>();
  readonly #defaultStoreName: string | undefined;

  static async open(settings: Settings): Promise<PayloadStores> {
    const payloadStores = new PayloadStores(settings);
    for (const [name, address] of settings.ANNALS_PAYLOAD_STORES ?? []) {
      const store = address.startsWith('s3:')
        ? await (await import('./s3-store.ts')).openS3PayloadStore(address, settings)
        : createHttpPayloadStore(address, settings.ANNALS_PAYLOAD_STORE_TOKENS?.get(name));
      payloadStores.#stores.set(name, {
        store,
        slots: { first: pLimit(MAX_CONCURRENT_FETCHES), retry: pLimit(MAX_CONCURRENT_FETCHES) },
      });
    }
    return payloadStores;
  }

  private constructor(settings: Settings) {
    this.#defaultStoreName =
      settings.ANNALS_PAYLOAD_DEFAULT_STORE ?? settings.ANNALS_PAYLOAD_STORES?.keys().next().value;
  }

  /** Runs `work` once the pointer's store has a free slot, which limits the concurrent fetches from each store. */
  withFetchSlot<T>(pointer: PayloadPointer, attempt: 'first' | 'retry', work: () => Promise<T>): Promise<T> {
    return this.#stores.get(this.#resolveStoreName(pointer))?.slots[attempt](work) ?? work();
  }

  /** Fetches the payload that a pointer names. Throws `Rejected` if no retry could succeed, and otherwise an `Outage`. */
  async fetch(pointer: PayloadPointer): Promise<Uint8Array> {
    const { id, compressed } = pointer;
    const name = this.#resolveStoreName(pointer);
    const store = this.#stores.get(name)?.store;
    if (!store) throw payloadUnavailable('is in a store that ANNALS_PAYLOAD_STORES does not name');
    if (!fitsLength(id, LIMITS.nameCharacters))
      throw payloadUnavailable(`has an id of more than ${LIMITS.nameCharacters} characters`);
    if (DOT_SEGMENT.test(id)) throw payloadUnavailable('has an id that would lead outside its store');
    try {
      const bytes = await readUpToMessageLimit(await store.open(id, AbortSignal.timeout(FETCH_TIMEOUT_MS)));
      return compressed ? decompressZstd(bytes, 'The offloaded payload') : bytes;
    } catch (error) {
      throw error instanceof Rejected
        ? error
        : new Outage(`The payload store ${name} can't be read (${describeError(error)})`);
    }
  }

  /** Tests each store for `annals doctor`, by asking it for an object that doesn't exist. */
  diagnose(): Promise<Finding[]> {
    const fix =
      'Check its address and credentials. On S3, Annals needs s3:GetObject, and s3:ListBucket to learn that an object is missing';
    const findings = this.#stores.keys().map(async (store) => {
      const error = await this.fetch({ id: 'annals-doctor', store, compressed: false }).catch(
        (thrown: unknown) => thrown,
      );
      return error instanceof Outage ? fault(error.message, fix) : ok(`The payload store ${store} answers`);
    });
    return Promise.all(findings);
  }

  #resolveStoreName({ store }: PayloadPointer): string {
    return store ?? this.#defaultStoreName ?? '';
  }
}
