import { Outage, pause, unlessAborted, within } from '@annals/runtime';
import type { Loop } from './loop.ts';
import type { MessageLoss, SourceConnection } from './source.ts';

const SURVEY_EVERY_MS = 2000;
/** A bus's client can hang without an error. A connection that has answered no survey for this long is given up. */
const SILENT_MS = 45_000;

/** What the bus holds that isn't settled, and what it has dropped unread. */
export class Backlog {
  lag: number | null = null;
  /** Since when there has been a lag with no progress. It dates what was never pulled, as in an outage. */
  stuckSince: number | null = null;
  fault: string | null = null;

  /** Ends when the signal aborts, and throws if the connection has gone silent. */
  async follow<AckHandle>(
    connection: SourceConnection<AckHandle>,
    loop: Loop<AckHandle>,
    signal: AbortSignal,
    afterEach: (surveys: number) => void,
  ): Promise<void> {
    const { source, reporter, log } = loop;
    const lost = (loss: MessageLoss): void => {
      log.error(
        { address: loss.address, count: loss.count, cause: loss.description },
        'The bus dropped messages unread',
      );
      reporter.counters.lost(loss.count);
      reporter.outages.lost(loss);
    };
    let answeredAt = performance.now();
    for (let surveys = 1; !signal.aborted; surveys++) {
      try {
        const lag = await unlessAborted(
          signal,
          within(SILENT_MS, connection.measureLag(lost), () => new Outage('no answer')),
        );
        answeredAt = performance.now();
        this.stuckSince = lag === 0 ? null : lag < (this.lag ?? 0) ? Date.now() : (this.stuckSince ?? Date.now());
        this.lag = lag;
        this.fault = null;
      } catch (error) {
        if (signal.aborted) return;
        this.lag = null;
        this.fault = `Lag and losses can't be measured: ${source.explainError(error)}`;
        if (performance.now() - answeredAt >= SILENT_MS) throw error;
      }
      afterEach(surveys);
      await pause(SURVEY_EVERY_MS, signal);
    }
  }

  progressed(): void {
    this.stuckSince = null;
  }
}
