const TICK_MS = 1000;

/**
 * Calls `onSilence` if `reset` isn't called for `limitSeconds`. The watchdog counts timer ticks instead of reading a
 * clock. If this process is itself blocked or suspended, and so can't receive heartbeats, that counts as one second.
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
