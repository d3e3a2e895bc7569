import { BATCH_LIMITS, type MessageSink, type SourceConnection } from '@annals/ingest';
import { MIB, OUTBOX_TABLE } from '@annals/record';
import { pause, type Settings, Wakeup } from '@annals/runtime';
import type { Claim, Locked, Outbox } from '@annals/store/outbox';
import { immovable } from './faults.ts';

/** One is being deleted, one stored and one decoded. */
export const MAX_CLAIMS = 3;
/** The most that is fetched at once, but for the entry that crosses the line. */
const FETCH_BYTES = 8 * MIB;

export interface AckHandle {
  claim: Claim;
  id: string;
  body: Buffer;
}

function* fetchesOf(locked: readonly Locked[]): Generator<readonly Locked[]> {
  let start = 0;
  let total = 0;
  for (const [at, { bytes }] of locked.entries()) {
    total += bytes;
    if (total < FETCH_BYTES && at < locked.length - 1) continue;
    yield locked.slice(start, at + 1);
    start = at + 1;
    total = 0;
  }
}

export class OutboxReader implements SourceConnection<AckHandle> {
  /** A claim's locks keep its entries, and need no renewing. */
  readonly keepAliveMs = 60_000;
  readonly #outbox: Outbox;
  readonly #settings: Settings;
  readonly #warnings: string[];
  /** For each claim, its entries that aren't settled, and one more while it is being read. */
  readonly #owed = new Map<Claim, number>();
  readonly #settled = new Wakeup();
  #immovable: string | null = null;

  constructor(outbox: Outbox, settings: Settings, warnings: string[]) {
    this.#outbox = outbox;
    this.#settings = settings;
    this.#warnings = warnings;
  }

  async receive(sink: MessageSink<AckHandle>): Promise<void> {
    const { ANNALS_OUTBOX_POLL_MS: pollMs, ANNALS_OUTBOX_CLAIM_SECONDS: seconds } = this.#settings;
    sink.signal.addEventListener('abort', () => this.#settled.notify());
    // The entries of a claim that ran out are still in hand, and would only be taken again.
    const mayClaim = (): boolean => this.#owed.size < MAX_CLAIMS && this.#owed.keys().every(({ isOpen }) => isOpen);
    while (await sink.waitForCapacity()) {
      await this.#settled.until(() => mayClaim() || sink.signal.aborted);
      if (sink.signal.aborted) return;
      const claim = await this.#outbox.claim(BATCH_LIMITS.messages, seconds);
      // One may have run out while this was being taken.
      if (this.#owed.entries().some(([{ isOpen }, owed]) => !isOpen && owed > 0)) {
        await claim.end();
        continue;
      }
      const taken = await this.#read(claim, sink);
      if (taken === claim.locked.length && taken < BATCH_LIMITS.messages) await pause(pollMs, sink.signal);
    }
  }

  async ack(ackHandles: AckHandle[]): Promise<void> {
    const removals = Array.from(
      Map.groupBy(ackHandles, ({ claim }) => claim),
      ([claim, entries]) => claim.remove(entries).finally(() => this.#owe(claim, -entries.length)),
    );
    await Promise.all(removals);
  }

  async keepAlive(): Promise<void> {}

  async nack(ackHandles: AckHandle[]): Promise<void> {
    await Promise.all(Array.from(new Set(ackHandles.map(({ claim }) => claim)), (claim) => claim.end()));
  }

  /** Nothing leaves the table but by a delete, and whose that was can't be told. */
  async measureLag(): Promise<number> {
    const { entries, immovable } = await this.#outbox.census();
    this.#immovable = immovable;
    return entries;
  }

  warnings(): string[] {
    return this.#immovable === null ? this.#warnings : [...this.#warnings, immovable(this.#immovable).what];
  }

  close(): Promise<void> {
    return this.#outbox[Symbol.asyncDispose]();
  }

  /** Returns how many entries it passed on. */
  async #read(claim: Claim, sink: MessageSink<AckHandle>): Promise<number> {
    let taken = 0;
    await this.#owe(claim, 1);
    try {
      for (const some of fetchesOf(claim.locked)) {
        if (!(await sink.waitForCapacity())) break;
        const entries = await claim.read(some);
        taken += entries.length;
        await this.#owe(claim, entries.length);
        for (const { id, createdAt, body } of entries) {
          const brokerTime = Number.isFinite(createdAt) ? Math.floor(createdAt * 1000) : undefined;
          const message = { body, brokerTime };
          sink.accept({
            message,
            address: OUTBOX_TABLE,
            position: id,
            attempts: 1,
            ackHandle: { claim, id, body },
          });
        }
      }
    } finally {
      await this.#owe(claim, -1);
    }
    return taken;
  }

  /** A claim ends when nothing is owed on it. */
  async #owe(claim: Claim, more: number): Promise<void> {
    const owed = (this.#owed.get(claim) ?? 0) + more;
    this.#owed.set(claim, owed);
    if (owed > 0) return;
    await claim.end().finally(() => {
      this.#owed.delete(claim);
      this.#settled.notify();
    });
  }
}
