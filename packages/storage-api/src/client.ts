import type { ReportAnswer, SourceReport } from '@annals/own-events';
import type { DeadLetter, Rejection } from '@annals/record';
import { describeError, Outage } from '@annals/runtime';
import type { z } from 'zod';
import type { Delivery, Storage } from './storage.ts';
import { doneAnswer, letterToWire, ROUTES, reportAnswer, storeAnswer } from './wire.ts';

/** Longer than storage waits for a store, so that its answer names the cause. */
const WRITE_MS = 45_000;
const PROBE_MS = 6000;

async function refusalOf(response: Response): Promise<Outage> {
  const problem = (await response.json().catch(() => null)) as { detail?: unknown } | null;
  if (response.status === 401) return new Outage('Storage refused ANNALS_STORAGE_TOKEN');
  if (response.status === 404) {
    return new Outage('ANNALS_STORAGE_URL names no process that has the storage role and an ANNALS_STORAGE_TOKEN');
  }
  return new Outage(typeof problem?.detail === 'string' ? problem.detail : `Storage answered ${response.status}`);
}

/** Storage in another process. */
export class RemoteStorage implements Storage<string> {
  readonly #url: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    this.#url = url.replace(/\/+$/, '');
    this.#token = token;
  }

  pack(delivery: Delivery): string {
    return JSON.stringify(delivery);
  }

  store(parcels: readonly string[]): Promise<(Rejection | null)[]> {
    return this.#call(ROUTES.store, `[${parcels}]`, storeAnswer.length(parcels.length), WRITE_MS);
  }

  async quarantine(letters: readonly DeadLetter[]): Promise<void> {
    await this.#call(ROUTES.quarantine, JSON.stringify(letters.map(letterToWire)), doneAnswer, WRITE_MS);
  }

  report(report: SourceReport): Promise<ReportAnswer> {
    return this.#call(ROUTES.report, JSON.stringify(report), reportAnswer, PROBE_MS);
  }

  async check(): Promise<void> {
    await this.#call(ROUTES.check, 'null', doneAnswer, PROBE_MS);
  }

  /** The answer is checked, since a 200 from something that isn't storage must not lead to an ack. */
  async #call<T>(route: string, body: string, answer: z.ZodType<T>, timeoutMs: number): Promise<T> {
    try {
      const response = await fetch(this.#url + route, {
        method: 'POST',
        headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
        body,
        // A dead letter isn't redacted, so it goes only where the setting says.
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      });
      if (!response.ok) throw await refusalOf(response);
      return answer.parse(await response.json());
    } catch (error) {
      throw error instanceof Outage ? error : new Outage(`Storage can't be reached (${describeError(error)})`);
    }
  }
}
