/** One or two failures are a lost packet, or a receipt that ran out. */
const FAILURES_FOR_A_FAULT = 3;

/** Whether the bus takes acks. If it doesn't, the same messages are stored again and again, and it never drains. */
export class Acking {
  #failures = 0;
  #cause = '';

  get fault(): string | null {
    return this.#failures >= FAILURES_FOR_A_FAULT ? `Stored messages can't be acked: ${this.#cause}` : null;
  }

  failed(cause: string): void {
    this.#failures++;
    this.#cause = cause;
  }

  works(): void {
    this.#failures = 0;
  }
}
