import { REJECTION_REASONS } from '@annals/record';
import { type Context, getOrCreateMetric, repeat } from '@annals/runtime';
import { countOpenDeadLetters, countWaitingOwnEvents, type Postgres } from '@annals/store';
import { Gauge } from 'prom-client';

const COUNT_EVERY_MS = 3000;

/**
 * Updates the gauges of open dead letters and undelivered own events until `stop` aborts. The counting runs on a timer
 * and not during a scrape, so that `/metrics` still answers while Postgres is down.
 */
export function measureBacklogs(postgres: Postgres, { metrics, settings }: Context, stop: AbortSignal): Promise<void> {
  const openDeadLetters = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_dead_letters_open',
    help: 'Dead letters that are neither replayed nor discarded, across the fleet',
    labelNames: ['reason'],
  });
  const waitingEvents = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_own_events_waiting',
    help: "Annals' own events that have yet to reach a destination, across the fleet",
    labelNames: ['destination'],
  });

  async function updateGauges(): Promise<void> {
    const open = await countOpenDeadLetters(postgres);
    for (const reason of REJECTION_REASONS)
      openDeadLetters.set({ reason }, open.find((group) => group.reason === reason)?.count ?? 0);
    const { storage, nats } = await countWaitingOwnEvents(postgres);
    waitingEvents.set({ destination: 'storage' }, storage);
    if (settings.ANNALS_NATS_URL)
      waitingEvents.set(
        { destination: 'nats' },
        nats.values().reduce((sum, waiting) => sum + waiting, 0),
      );
  }
  return repeat(COUNT_EVERY_MS, stop, () => updateGauges().catch(() => {}));
}
