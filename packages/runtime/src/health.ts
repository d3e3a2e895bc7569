import { Gauge, type Registry } from 'prom-client';
import { describeError } from './errors.ts';
import { repeat } from './waiting.ts';

const MEASURE_EVERY_MS = 5000;

/** Throws when the part isn't ready. It may return warnings, which don't stop it from being ready. */
export type Check = () => Promise<readonly string[] | undefined> | readonly string[] | undefined;

export interface Readiness {
  ready: boolean;
  /** Each part, with `ok` or what is wrong. */
  checks: Record<string, string>;
  warnings: string[];
}

/** The stores and buses that this process depends on. */
export class Health {
  readonly #checks = new Map<string, Check>();

  add(part: string, check: Check, { unlessPresent } = { unlessPresent: false }): void {
    if (!unlessPresent || !this.#checks.has(part)) this.#checks.set(part, check);
  }

  async readiness(): Promise<Readiness> {
    const parts = [...this.#checks];
    const results = await Promise.allSettled(parts.map(async ([, check]) => check()));
    return {
      ready: results.every(({ status }) => status === 'fulfilled'),
      checks: Object.fromEntries(
        results.map((result, at) => [
          parts[at]?.[0],
          result.status === 'fulfilled' ? 'ok' : describeError(result.reason),
        ]),
      ),
      warnings: results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []),
    };
  }
}

/** Keeps `annals_ready` as `/readyz` would answer. A scrape never waits for the checks. */
export function measureHealth(health: Health, registry: Registry, stop: AbortSignal): Promise<void> {
  const help = 'Whether a store or bus that this process depends on is attached';
  const ready = new Gauge({ name: 'annals_ready', help, labelNames: ['part'], registers: [registry] });
  return repeat(MEASURE_EVERY_MS, stop, async () => {
    for (const [part, state] of Object.entries((await health.readiness()).checks))
      ready.set({ part }, Number(state === 'ok'));
  });
}
