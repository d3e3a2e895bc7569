import { randomUUID } from 'node:crypto';
import { type Context, repeat, unlessAborted } from '@annals/runtime';
import { type Heartbeat, type Postgres, recordHeartbeat, removeHeartbeat } from '@annals/store';

const HEARTBEAT_EVERY_MS = 5000;

/** Tells other processes that a worker is running, until `stop` aborts. */
export async function sendHeartbeats(
  postgres: Postgres,
  { settings, health }: Context,
  stop: AbortSignal,
): Promise<void> {
  const heartbeat: Heartbeat = { id: randomUUID(), role: 'worker', verifies: settings.ANNALS_VERIFY_SECONDS > 0 };
  let hasReported = false;
  async function report(): Promise<void> {
    stop.throwIfAborted();
    await recordHeartbeat(postgres, heartbeat);
    hasReported = true;
  }
  // The worker is ready only once other processes can see it.
  health.add('worker', async () => {
    if (!hasReported) await postgres.probe().then(report);
    return [];
  });
  await repeat(HEARTBEAT_EVERY_MS, stop, () => unlessAborted(stop, report()).catch(() => {}));
  await removeHeartbeat(postgres, heartbeat);
}
