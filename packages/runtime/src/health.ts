import { Gauge, type Registry } from 'prom-client';
import { describeError } from './errors.ts';
import { repeat } from './waiting.ts';

const MEASURE_EVERY_MS = 5000;

/** A check throws if its store or bus isn't ready. It may return warnings, which don't affect readiness. */
export type HealthCheck = () => Promise<readonly string[] | undefined> | readonly string[] | undefined;

export interface Readiness {
  ready: boolean;
  /** Maps the name of each check to `ok`, or to a description of its failure. */
  checks: Record<string, string>;
  warnings: string[];
}

/** Holds a readiness check for each store and bus that this process depends on. */
export class Health {
  readonly #checks = new Map<string, HealthCheck>();

  /** Replaces an earlier check of the same name, unless `unlessPresent` is set. */
  add(part: string, check: HealthCheck, { unlessPresent } = { unlessPresent: false }): void {
    if (!unlessPresent || !this.#checks.has(part)) this.#checks.set(part, check);
  }

  async readiness(): Promise<Readiness> {
    const parts = [...this.#checks];
    const results = await Promise.allSettled(parts.map(async ([, check]) => check()));
    return {
      ready: results.every(({ status }) => status === 'fulfilled'),
      checks: Object.fromEntries(
        results.map((result, index) => [
          parts[index]?.[0],
          result.status === 'fulfilled' ? 'ok' : describeError(result.reason),
        ]),
      ),
      warnings: results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []),
    };
  }
}

/** Keeps the `annals_ready` gauge in step with `/readyz`. The checks run on a timer, so a scrape never waits for them. */
export function measureHealth(health: Health, registry: Registry, stop: AbortSignal): Promise<void> {
  const help = 'Whether a store or bus that this process depends on is attached';
  const ready = new Gauge({ name: 'annals_ready', help, labelNames: ['part'], registers: [registry] });
  return repeat(MEASURE_EVERY_MS, stop, async () => {
    for (const [part, state] of Object.entries((await health.readiness()).checks))
      ready.set({ part }, Number(state === 'ok'));
  });
}
