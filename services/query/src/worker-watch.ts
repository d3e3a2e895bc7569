import { type Context, metric, repeat } from '@annals/runtime';
import { listRunningWorkers, NO_WORKER, type Postgres } from '@annals/store';
import { Gauge } from 'prom-client';

const COUNT_EVERY_MS = 3000;

/**
 * Counts the fleet's workers until `stop` aborts, and warns in `/readyz` while there is none. Without a worker, requests
 * for erasures are accepted and never carried out.
 */
export function watchWorkers(postgres: Postgres, { metrics, health }: Context, stop: AbortSignal): Promise<void> {
  const running = metric(metrics, Gauge, {
    name: 'annals_workers_running',
    help: 'Worker processes that have reported lately, across the fleet',
  });
  let count: number | undefined;
  async function countWorkers(): Promise<void> {
    count = (await listRunningWorkers(postgres)).length;
    running.set(count);
  }
  // A process that is a worker itself adds a check of this name, which replaces this one.
  health.add('worker', () => (count === 0 ? [`${NO_WORKER}. Start \`annals serve worker\``] : []), {
    unlessPresent: true,
  });
  return repeat(COUNT_EVERY_MS, stop, () => countWorkers().catch(() => {}));
}
