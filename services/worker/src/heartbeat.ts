import { randomUUID } from 'node:crypto';
import { type Context, Outage, repeat, unlessAborted, within } from '@annals/runtime';
import { type Postgres, recordWorkerHeartbeat, removeWorker } from '@annals/store';

const HEARTBEAT_EVERY_MS = 5000;
const SHUTDOWN_TIMEOUT_MS = 1000;

/** Tells other processes that a worker is running, until `stop` aborts. */
export async function sendHeartbeats(
  postgres: Postgres,
  { settings, health }: Context,
  stop: AbortSignal,
): Promise<void> {
  const heartbeat = { id: randomUUID(), verifies: settings.ANNALS_VERIFY_SECONDS > 0 };
  let hasReported = false;
  async function report(): Promise<void> {
    stop.throwIfAborted();
    await recordWorkerHeartbeat(postgres, heartbeat);
    hasReported = true;
  }
  // The worker is ready only once other processes can see it.
  health.add('worker', async () => {
    if (!hasReported) await postgres.answers().then(report);
    return [];
  });
  await repeat(HEARTBEAT_EVERY_MS, stop, () => unlessAborted(stop, report()).catch(() => {}));
  // If this fails, the last heartbeat goes stale by itself.
  await within(SHUTDOWN_TIMEOUT_MS, removeWorker(postgres, heartbeat.id), () => new Outage('late')).catch(() => {});
}
