import { Outage, pause, unlessAborted, withTimeout } from '@annals/runtime';
import type { SessionDependencies } from './dependencies.ts';
import type { MessageLoss, SourceConnection } from './source.ts';

const LAG_CHECK_INTERVAL_MS = 2000;
/** A bus's client can hang without an error. A connection on which no lag check has worked for this long is given up. */
const MAX_SILENCE_MS = 45_000;

/** Keeps asking the bus how many messages are not acked yet, and whether it has dropped any unread. */
export class LagMonitor<AckHandle> {
  /** The number of messages that no process has acked, or `null` while that isn't known. */
  lag: number | null = null;
  /**
   * Since when there has been lag and no progress. It stands in for the age of the oldest message when none is in flight,
   * as happens in an outage of storage.
   */
  stuckSince: number | null = null;
  readonly #dependencies: SessionDependencies<AckHandle>;
  readonly #connection: SourceConnection<AckHandle>;
  #warning: string | null = null;

  constructor(dependencies: SessionDependencies<AckHandle>, connection: SourceConnection<AckHandle>) {
    this.#dependencies = dependencies;
    this.#connection = connection;
  }

  /** Checks the lag until `stop` aborts. Throws if the connection has gone silent. */
  async run(stop: AbortSignal, afterCheck: (checksSoFar: number) => void): Promise<void> {
    let answeredAt = performance.now();
    for (let checks = 1; !stop.aborted; checks++) {
      try {
        const measuring = this.#connection.measureLag((loss) => this.#reportLoss(loss));
        const lag = await unlessAborted(
          stop,
          withTimeout(MAX_SILENCE_MS, measuring, () => new Outage('no answer')),
        );
        answeredAt = performance.now();
        this.#recordLag(lag);
      } catch (error) {
        if (stop.aborted) return;
        this.lag = null;
        this.#warning = `Lag and losses can't be measured: ${this.#dependencies.source.explainError(error)}`;
        if (performance.now() - answeredAt >= MAX_SILENCE_MS) throw error;
      }
      afterCheck(checks);
      await pause(LAG_CHECK_INTERVAL_MS, stop);
    }
  }

  recordProgress(): void {
    this.stuckSince = null;
  }

  warnings(): string[] {
    return this.#warning ? [this.#warning] : [];
  }

  #recordLag(lag: number): void {
    const hasShrunk = lag < (this.lag ?? 0);
    if (lag === 0) this.stuckSince = null;
    else if (hasShrunk || this.stuckSince === null) this.stuckSince = Date.now();
    this.lag = lag;
    this.#warning = null;
  }

  #reportLoss(loss: MessageLoss): void {
    const { reporter, log } = this.#dependencies;
    log.error({ address: loss.address, count: loss.count, cause: loss.description }, 'The bus dropped messages unread');
    reporter.counters.countLost(loss.count);
    reporter.outages.recordLoss(loss);
  }
}
