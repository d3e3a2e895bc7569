import assert from 'node:assert/strict';
import { Annals, annalsCommand, type Bus, type Env, eventually, removeFolder, scratchFolder } from '@annals/testkit';

export const MEMORY_LIMIT_MB = 512;

export interface Result {
  lines: string[];
  /** `null` for a measure of which nothing is demanded. */
  met: boolean | null;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** The median and the range. */
export function spread(values: readonly number[], digits = 0): string {
  const show = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: digits });
  return `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`;
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** One `annals serve` on new embedded stores. They are made beforehand, so it can store as soon as it listens. */
export async function embeddedAnnals(env: Env, cleanUp: AsyncDisposableStack): Promise<Annals> {
  const ANNALS_DATA_DIR = env.ANNALS_DATA_DIR ?? cleanUp.adopt(await scratchFolder('bench'), removeFolder);
  await annalsCommand(['migrate'], { ANNALS_DATA_DIR });
  return cleanUp.adopt(await Annals.start({ ...env, ANNALS_DATA_DIR }), async (annals) => void (await annals.stop()));
}

export interface Drain {
  /** Events a second. */
  rate: number;
  megabytes: number;
}

/** Timed from when Annals listens to when the bus has nothing left. The rows are then counted. */
export async function drained(bus: Bus, events: number, env: Env): Promise<Drain> {
  await using cleanUp = new AsyncDisposableStack();
  const annals = await embeddedAnnals({ ...bus.env, ...env }, cleanUp);
  const seconds = await secondsFor(() => eventually(async () => assert.equal(await bus.unsettled(), 0), 600_000));
  const megabytes = await annals.peakMegabytes();
  assert.equal((await annals.request('/v1/stats')).body.total, events);
  return { rate: events / seconds, megabytes };
}

export interface Round extends Drain {
  /** The baseline's events a second. */
  baseline: number;
}

/** Annals beside its baseline. `names` are theirs, in that order. */
export function comparison(title: string, names: [string, string], rounds: readonly Round[], wanted: number): Result {
  const ratios = rounds.map(({ rate, baseline }) => rate / baseline);
  const peak = Math.max(...rounds.map(({ megabytes }) => megabytes));
  const line = (label: string, figures: string): string => `  ${`${label}:`.padEnd(28)}${figures}`;
  return {
    met: median(ratios) >= wanted && peak < MEMORY_LIMIT_MB,
    lines: [
      title,
      line(`${names[0]}, events a second`, spread(rounds.map(({ rate }) => rate))),
      line(`${names[1]}, events a second`, spread(rounds.map(({ baseline }) => baseline))),
      line('Ratio', `${spread(ratios, 3)}, wanted ${wanted} or more`),
      line('Peak memory, MB', `${Math.round(peak)}, wanted under ${MEMORY_LIMIT_MB}`),
    ],
  };
}
