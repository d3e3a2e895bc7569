// The neighbour is a tenant that keeps making small requests while another tenant puts Annals under load.
import { setTimeout as sleep } from 'node:timers/promises';
import { measureSeconds } from '../../rounds.ts';

const REST_MS = 200;

export interface ProbeResults {
  milliseconds: number[];
  /** How many requests weren't answered with a 200. */
  refused: number;
}

/** Repeats the request and times it. `until` is either the number of requests, or a load whose end stops them. */
export async function probe(
  request: () => Promise<{ status: number }>,
  until: number | Promise<unknown>,
): Promise<ProbeResults> {
  const results: ProbeResults = { milliseconds: [], refused: 0 };
  let maxRequests = typeof until === 'number' ? until : Number.POSITIVE_INFINITY;
  const end = (): void => {
    maxRequests = 0;
  };
  if (typeof until !== 'number') until.then(end, end);
  while (results.milliseconds.length < maxRequests) {
    const seconds = await measureSeconds(async () => {
      if ((await request()).status !== 200) results.refused++;
    });
    results.milliseconds.push(1000 * seconds);
    await sleep(REST_MS);
  }
  return results;
}
