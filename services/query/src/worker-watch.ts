import { randomUUID } from 'node:crypto';
import { type Context, getOrCreateMetric, repeat, unlessAborted } from '@annals/runtime';
import {
  type Heartbeat,
  listRunningProcesses,
  NO_WORKER_MESSAGE,
  type Postgres,
  recordHeartbeat,
  removeHeartbeat,
} from '@annals/store';
import { Gauge } from 'prom-client';

const COUNT_EVERY_MS = 5000;

/**
 * Counts the fleet's workers until `stop` aborts, and warns in `/readyz` while there is none. Without a worker, requests
 * for erasures are accepted and never carried out.
 */
export async function watchWorkers(postgres: Postgres, { metrics, health }: Context, stop: AbortSignal): Promise<void> {
  const running = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_workers_running',
    help: 'Worker processes that have reported lately, across the fleet',
  });
  // The query process sends a heartbeat too, so that `doctor` can tell a fleet without a worker from a stopped fleet.
  const heartbeat: Heartbeat = { id: randomUUID(), role: 'query', verifies: false };
  let count: number | undefined;
  async function countWorkers(): Promise<void> {
    await recordHeartbeat(postgres, heartbeat);
    count = (await listRunningProcesses(postgres, 'worker')).length;
    running.set(count);
  }
  // If this process also runs the worker role, that role's health check has the same name and takes precedence.
  health.add('worker', () => (count === 0 ? [`${NO_WORKER_MESSAGE}. Start \`annals serve worker\``] : []), {
    unlessPresent: true,
  });
  await repeat(COUNT_EVERY_MS, stop, () => unlessAborted(stop, countWorkers()).catch(() => {}));
  await removeHeartbeat(postgres, heartbeat);
}
