import { REASONS } from '@annals/record';
import { type Context, metric, repeat } from '@annals/runtime';
import { countOpenLetters, countWaitingOwnEvents, type Postgres } from '@annals/store';
import { Gauge } from 'prom-client';

const COUNT_EVERY_MS = 3000;

/** Keeps the counts of what waits in Postgres. A scrape never waits for them, so it works in an outage. */
export function measureBacklogs(postgres: Postgres, { metrics, settings }: Context, stop: AbortSignal): Promise<void> {
  const letters = metric(metrics, Gauge, {
    name: 'annals_dead_letters_open',
    help: 'Dead letters that are neither replayed nor discarded, across the fleet',
    labelNames: ['reason'],
  });
  const events = metric(metrics, Gauge, {
    name: 'annals_own_events_waiting',
    help: "Annals' own events that have yet to reach a destination, across the fleet",
    labelNames: ['destination'],
  });

  async function count(): Promise<void> {
    const open = await countOpenLetters(postgres);
    for (const reason of REASONS) letters.set({ reason }, open.find((one) => one.reason === reason)?.count ?? 0);
    const { storage, nats } = await countWaitingOwnEvents(postgres);
    events.set({ destination: 'storage' }, storage);
    if (settings.ANNALS_NATS_URL)
      events.set(
        { destination: 'nats' },
        nats.values().reduce((sum, one) => sum + one, 0),
      );
  }
  return repeat(COUNT_EVERY_MS, stop, () => count().catch(() => {}));
}
