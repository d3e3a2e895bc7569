const TICK_MS = 100;
/** 512 KiB in 5 seconds is about the speed at which the largest request body still arrives within the request time-out. */
const BYTES_PER_WINDOW = 512 * 1024;
const TICKS_PER_WINDOW = 50;

/**
 * Detects a client that sends or reads a body too slowly. The monitor counts timer ticks instead of reading a clock, so
 * that a client isn't blamed for time in which this process was too busy to serve it.
 */
export class ThroughputMonitor implements Disposable {
  readonly #timer: NodeJS.Timeout;
  #bytes = 0;
  #ticks = 0;

  constructor(onTick: () => void) {
    this.#timer = setInterval(() => {
      this.#ticks++;
      onTick();
    }, TICK_MS).unref();
  }

  /** Whether the current window has lasted 5 seconds. A new window starts each time that 512 KiB have been transferred. */
  get isSlow(): boolean {
    return this.#ticks >= TICKS_PER_WINDOW;
  }

  addBytes(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes >= BYTES_PER_WINDOW) [this.#bytes, this.#ticks] = [0, 0];
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }
}
