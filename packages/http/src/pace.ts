const TICK_MS = 100;
/** About 100 KiB a second, which is also what the largest post needs to arrive within the time limit of a request. */
const STEP_BYTES = 512 * 1024;
const TICKS_PER_STEP = 50;

/**
 * Watches how fast a body moves. It counts timer ticks and reads no clock, so that a client isn't blamed for a time in
 * which this process was too busy to serve it.
 */
export class Pace implements Disposable {
  readonly #timer: NodeJS.Timeout;
  #bytes = 0;
  #ticks = 0;

  constructor(onTick: () => void) {
    this.#timer = setInterval(() => {
      this.#ticks++;
      onTick();
    }, TICK_MS).unref();
  }

  /** Whether less than 512 KiB have moved in the last 5 seconds. */
  get isSlow(): boolean {
    return this.#ticks >= TICKS_PER_STEP;
  }

  moved(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes >= STEP_BYTES) [this.#bytes, this.#ticks] = [0, 0];
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }
}
