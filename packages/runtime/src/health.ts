import { describeError } from './errors.ts';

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

  /** A later check of the same part takes the place of an earlier one. */
  add(part: string, check: Check): void {
    this.#checks.set(part, check);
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
