import { type Pointer, unpack } from '@annals/formats';
import { fits, LIMITS, MIB, Rejected } from '@annals/record';
import { describeError, type Finding, fault, Outage, ok, type Settings } from '@annals/runtime';
import pLimit, { type LimitFunction } from 'p-limit';
import { httpStore } from './http-store.ts';
import { type PayloadStore, unavailable } from './store.ts';

const FETCH_MS = 20_000;
const FETCHES_AT_ONCE = 4;
/** A server that decodes a path before it reads it would take such a step out of the template. */
const DOT_SEGMENT = /(^|[/\\])\.\.?([/\\;]|$)/;

interface Configured {
  store: PayloadStore;
  /** Repeated attempts queue apart, so that objects that hang can't hold up a first attempt. */
  turns: Record<'first' | 'again', LimitFunction>;
}

async function readCapped(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > LIMITS.messageBytes) {
      throw new Rejected('too_large', `The offloaded payload is larger than ${LIMITS.messageBytes / MIB} MiB`);
    }
    read.push(chunk);
  }
  return Buffer.concat(read);
}

/** The configured stores of offloaded messages. */
export class Payloads {
  readonly #stores = new Map<string, Configured>();
  readonly #default: string | undefined;

  static async open(settings: Settings): Promise<Payloads> {
    const payloads = new Payloads(settings);
    for (const [name, address] of settings.ANNALS_PAYLOAD_STORES ?? []) {
      const store = address.startsWith('s3:')
        ? await (await import('./s3-store.ts')).s3Store(address, settings)
        : httpStore(address, settings.ANNALS_PAYLOAD_STORE_TOKENS?.get(name));
      payloads.#stores.set(name, { store, turns: { first: pLimit(FETCHES_AT_ONCE), again: pLimit(FETCHES_AT_ONCE) } });
    }
    return payloads;
  }

  private constructor(settings: Settings) {
    this.#default = settings.ANNALS_PAYLOAD_DEFAULT_STORE ?? settings.ANNALS_PAYLOAD_STORES?.keys().next().value;
  }

  /** Runs work that fetches from the pointer's store, once that store has a connection to spare. */
  inTurn<T>(pointer: Pointer, attempt: 'first' | 'again', work: () => Promise<T>): Promise<T> {
    return this.#stores.get(this.#nameIn(pointer))?.turns[attempt](work) ?? work();
  }

  /** The message that the pointer stands for. Throws `Rejected` if it can never be had, and else an `Outage`. */
  async fetch(pointer: Pointer): Promise<Uint8Array> {
    const { id, compressed } = pointer;
    const name = this.#nameIn(pointer);
    const store = this.#stores.get(name)?.store;
    if (!store) throw unavailable('is in a store that ANNALS_PAYLOAD_STORES does not name');
    if (!fits(id, LIMITS.nameCharacters))
      throw unavailable(`has an id of more than ${LIMITS.nameCharacters} characters`);
    if (DOT_SEGMENT.test(id)) throw unavailable('has an id that would lead outside its store');
    try {
      const bytes = await readCapped(await store.open(id, AbortSignal.timeout(FETCH_MS)));
      return compressed ? unpack(bytes, 'The offloaded payload') : bytes;
    } catch (error) {
      throw error instanceof Rejected
        ? error
        : new Outage(`The payload store ${name} can't be read (${describeError(error)})`);
    }
  }

  /** Asks each store for an object that isn't there. */
  examine(): Promise<Finding[]> {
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

  #nameIn({ store }: Pointer): string {
    return store ?? this.#default ?? '';
  }
}
