/** A page costs about the same in a log of any size. A count reads every row that matches, and may take seconds. */
export type ReadKind = 'page' | 'count';

export interface SlotRequest {
  /** The party whose share of the slots the read uses. This is usually a tenant: see `getFairShareKey`. */
  party: string;
  kind: ReadKind;
  /** If true, the read goes ahead of its party's other waiting reads of the same kind. */
  isContinued?: boolean;
}

/** One party's reads of one kind. */
interface Queue {
  party: string;
  kind: ReadKind;
  /** Each function starts a read that is waiting. */
  waiting: (() => void)[];
  running: number;
  /** The scheduler's sequence number when this queue last got a slot, or else when the queue was created. */
  lastSequence: number;
}

/** A queue is long if it has at least this many waiting reads for each slot of the process. */
const LONG_QUEUE_READS_PER_SLOT = 4;
/** After a party has asked for a slot, it counts as active until this many more reads have started. */
const ACTIVE_FOR_READS = 100;

const countRunning = (queues: readonly Queue[]): number => queues.reduce((sum, { running }) => sum + running, 0);

/**
 * Decides which read runs next. A read needs a slot to run. A running read can't be paused, so the scheduler keeps a slot
 * free in advance: no party may use all the slots, and counts together may not either. The party with the fewest running
 * reads goes first.
 *
 * A free slot isn't enough to keep a page fast, since all reads share the same cores. So while another party is active,
 * a long queue gets only a quarter of the slots.
 */
export class ReadScheduler {
  readonly #slots: number;
  /** The queues that have a running or waiting read. */
  #queues: Queue[] = [];
  /** The number of reads started so far, which serves as the scheduler's clock. */
  #sequence = 0;
  /** The last two parties that asked for a slot, the latest first, each with the sequence number at that time. */
  #recentParties: { party: string; sequence: number }[] = [];

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** Waits for a slot, or rejects with the signal's reason. Disposing of the result releases the slot. */
  async acquire({ party, kind, isContinued }: SlotRequest, signal: AbortSignal): Promise<Disposable> {
    signal.throwIfAborted();
    const queue = this.#getOrCreateQueue(party, kind);
    const other = this.#recentParties.find((recent) => recent.party !== party);
    this.#recentParties = [{ party, sequence: this.#sequence }, ...(other ? [other] : [])];
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const cancel = (): void => {
      queue.waiting.splice(queue.waiting.indexOf(start), 1);
      reject(signal.reason);
      this.#startReads();
    };
    const start = (): void => {
      signal.removeEventListener('abort', cancel);
      resolve();
    };
    signal.addEventListener('abort', cancel);
    if (isContinued) queue.waiting.unshift(start);
    else queue.waiting.push(start);
    this.#startReads();
    await promise;
    return {
      [Symbol.dispose]: () => {
        queue.running--;
        this.#startReads();
      },
    };
  }

  #getOrCreateQueue(party: string, kind: ReadKind): Queue {
    const existing = this.#queues.find((queue) => queue.party === party && queue.kind === kind);
    if (existing) return existing;
    const queue = { party, kind, waiting: [], running: 0, lastSequence: this.#sequence };
    this.#queues.push(queue);
    return queue;
  }

  #startReads(): void {
    for (let queue = this.#chooseQueue(); queue; queue = this.#chooseQueue()) {
      queue.running++;
      queue.lastSequence = ++this.#sequence;
      queue.waiting.shift()?.();
    }
    this.#queues = this.#queues.filter(({ running, waiting }) => running + waiting.length > 0);
  }

  /** Whether the queue is long and already has its quarter of the slots, while another party is active. */
  #isThrottled({ party, waiting, running }: Queue): boolean {
    const quarter = Math.max(Math.floor(this.#slots / 4), 1);
    if (waiting.length < LONG_QUEUE_READS_PER_SLOT * this.#slots || running < quarter) return false;
    return this.#recentParties.some(
      (recent) => recent.party !== party && this.#sequence - recent.sequence < ACTIVE_FOR_READS,
    );
  }

  /** Returns the queue whose first read should start now, or `undefined` if no read may start. */
  #chooseQueue(): Queue | undefined {
    const busy = this.#queues.filter(({ running }) => running > 0);
    const countPartyReads = ({ party }: Queue): number => countRunning(busy.filter((queue) => queue.party === party));
    const runningCounts = countRunning(busy.filter(({ kind }) => kind === 'count'));
    const runningPages = countRunning(busy) - runningCounts;
    const allButOne = Math.max(this.#slots - 1, 1);
    const half = Math.max(Math.floor(this.#slots / 2), 1);

    const mayStart = (queue: Queue): boolean => {
      if (queue.waiting.length === 0 || this.#isThrottled(queue)) return false;
      // A process with a single slot can't keep one free, so we let one page run beside the count that holds the slot.
      if (runningPages + runningCounts >= this.#slots) return queue.kind === 'page' && runningPages === 0;
      if (queue.kind === 'count' && (runningCounts >= allButOne || queue.running >= half)) return false;
      // A party may always run one page, so that its own counts never block its pages.
      return countPartyReads(queue) < allButOne || (queue.kind === 'page' && queue.running === 0);
    };
    const [next] = this.#queues
      .filter(mayStart)
      .sort(
        (a, b) => countPartyReads(a) - countPartyReads(b) || a.running - b.running || a.lastSequence - b.lastSequence,
      );
    return next;
  }
}
