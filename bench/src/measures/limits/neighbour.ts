// A tenant that does a little, again and again, while another puts Annals under load.
import { setTimeout as sleep } from 'node:timers/promises';
import { secondsFor } from '../../rounds.ts';

const REST_MS = 200;

export interface Visits {
  milliseconds: number[];
  /** How many were not answered with a 200. */
  refused: number;
}

/** Makes the request this many times, or until the load has ended. */
export async function visit(
  request: () => Promise<{ status: number }>,
  until: number | Promise<unknown>,
): Promise<Visits> {
  const visits: Visits = { milliseconds: [], refused: 0 };
  let most = typeof until === 'number' ? until : Number.POSITIVE_INFINITY;
  const end = (): void => {
    most = 0;
  };
  if (typeof until !== 'number') until.then(end, end);
  while (visits.milliseconds.length < most) {
    const seconds = await secondsFor(async () => {
      if ((await request()).status !== 200) visits.refused++;
    });
    visits.milliseconds.push(1000 * seconds);
    await sleep(REST_MS);
  }
  return visits;
}
