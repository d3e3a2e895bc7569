import { setTimeout as sleep } from 'node:timers/promises';

const DEFAULT_TIMEOUT_MS = 60_000;
const RETRY_INTERVAL_MS = 50;

/** Retries `attempt` until it doesn't throw, and returns its result. After the timeout, it throws the last error. */
export async function eventually<T>(attempt: () => T | Promise<T>, timeoutMs: number = DEFAULT_TIMEOUT_MS): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(RETRY_INTERVAL_MS * Math.min(tries, 5));
    }
  }
}
