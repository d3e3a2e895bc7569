import { Outage, repeat, withTimeout } from '@annals/runtime';
import type { SessionDependencies } from './dependencies.ts';
import type { InFlightBuffer, InFlightMessage } from './in-flight-buffer.ts';
import type { SourceConnection } from './source.ts';

const ACK_TIMEOUT_MS = 60_000;
/** How long the bus gets for each step of ending a connection: the last ack, the nack and the close. */
const SHUTDOWN_STEP_TIMEOUT_MS = 3000;
/** One or two failures in a row may only be a lost packet, or an ack handle that has expired. */
const FAILURES_BEFORE_OUTAGE = 3;

const waitForBus = (timeoutMs: number, call: Promise<void>): Promise<void> =>
  withTimeout(timeoutMs, call, () => new Outage('no answer'));

/**
 * Tells the bus about the in-flight messages, with acks, keep-alives and the final nack. A failed call is logged and not
 * retried: the worst result is a redelivery, which makes no new row.
 */
export class Acknowledger<AckHandle> {
  readonly #dependencies: SessionDependencies<AckHandle>;
  readonly #connection: SourceConnection<AckHandle>;
  readonly #buffer: InFlightBuffer<AckHandle>;
  readonly #onBug: (error: unknown) => void;
  #pendingAck: Promise<void> = Promise.resolve();
  #failures = 0;
  #lastCause = '';

  constructor(
    dependencies: SessionDependencies<AckHandle>,
    connection: SourceConnection<AckHandle>,
    buffer: InFlightBuffer<AckHandle>,
    onBug: (error: unknown) => void,
  ) {
    this.#dependencies = dependencies;
    this.#connection = connection;
    this.#buffer = buffer;
    this.#onBug = onBug;
  }

  /** Resolves when the latest ack has ended, whether or not it worked. */
  get pendingAck(): Promise<void> {
    return this.#pendingAck;
  }

  /** Takes a batch out of the buffer, and acks it in the background. Await `pendingAck` first, so that acks don't overlap. */
  startAck(batch: readonly InFlightMessage<AckHandle>[]): void {
    this.#pendingAck = this.#ack(batch).catch(this.#onBug);
  }

  /** Keeps every message in the buffer alive, until `stop` aborts. */
  startKeepAlives(stop: AbortSignal): void {
    repeat(this.#connection.keepAliveMs, stop, () =>
      this.#logIfFails('keep messages alive', this.#connection.keepAlive(this.#buffer.listAckHandles())),
    ).catch(this.#onBug);
  }

  /** Waits for the last ack, nacks every message that is still in the buffer, and closes the connection. */
  async nackRestAndClose(): Promise<void> {
    const runStep = (action: string, call: Promise<void>): Promise<void> =>
      this.#logIfFails(action, waitForBus(SHUTDOWN_STEP_TIMEOUT_MS, call));
    const unacked = this.#buffer.listAckHandles();
    await Promise.all([
      runStep('ack stored messages', this.#pendingAck),
      unacked.length > 0 && runStep('nack unstored messages', this.#connection.nack(unacked)),
    ]);
    await runStep('close the connection', this.#connection.close());
  }

  /** Set while the bus keeps refusing calls. The same messages are then stored again and again, and the bus never drains. */
  get outage(): string | null {
    return this.#failures >= FAILURES_BEFORE_OUTAGE ? `Stored messages can't be acked: ${this.#lastCause}` : null;
  }

  clearFailures(): void {
    this.#failures = 0;
  }

  async #ack(batch: readonly InFlightMessage<AckHandle>[]): Promise<void> {
    this.#buffer.remove(batch);
    const acking = this.#connection.ack(batch.map(({ received }) => received.ackHandle));
    await this.#logIfFails(
      'ack stored messages',
      waitForBus(ACK_TIMEOUT_MS, acking).then(() => this.clearFailures()),
    );
  }

  async #logIfFails(action: string, call: Promise<void>): Promise<void> {
    const { source, log } = this.#dependencies;
    await call.catch((error: unknown) => {
      const cause = error instanceof Outage ? error.message : source.explainError(error);
      this.#failures++;
      this.#lastCause = cause;
      log.warn({ cause }, `Couldn't ${action}`);
    });
  }
}
