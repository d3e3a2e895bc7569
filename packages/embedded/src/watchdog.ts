const TICK_MS = 1000;

/**
 * Calls back once it has heard nothing for a number of seconds. It counts its own ticks and reads no clock, so a time
 * in which this process was itself blocked or suspended, and couldn't hear, counts as one second.
 */
export class Watchdog {
  limitSeconds: number;
  #silentSeconds = 0;
  readonly #timer: NodeJS.Timeout;

  constructor(limitSeconds: number, onSilence: () => void) {
    this.limitSeconds = limitSeconds;
    this.#timer = setInterval(() => {
      if (++this.#silentSeconds <= this.limitSeconds) return;
      this.stop();
      onSilence();
    }, TICK_MS).unref();
  }

  reset(): void {
    this.#silentSeconds = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
