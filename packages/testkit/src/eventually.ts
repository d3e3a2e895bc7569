import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;
const LOOK_EVERY_MS = 50;

/** Tries until `attempt` no longer throws, and returns its result. Past the deadline, its last error is thrown. */
export async function eventually<T>(attempt: () => T | Promise<T>, patienceMs: number = PATIENCE_MS): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(LOOK_EVERY_MS * Math.min(tries, 5));
    }
  }
}
