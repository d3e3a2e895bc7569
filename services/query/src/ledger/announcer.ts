import { type Ledger, openSignedTree } from '@annals/ledger';
import type { OwnEventPublisher } from '@annals/own-events';
import { repeat } from '@annals/runtime';

const ANNOUNCE_INTERVAL_MS = 5000;

/**
 * Publishes each new checkpoint to NATS. Errors are ignored here, because the relay already reports an outage of NATS.
 */
export function announceCheckpoints(ledger: Ledger, publisher: OwnEventPublisher, stop: AbortSignal): Promise<void> {
  let announced: string | null = null;
  async function announce(): Promise<void> {
    const verified = await ledger.current();
    const { checkpoint } = verified.head;
    if (checkpoint === null || checkpoint === announced || !openSignedTree(verified)) return;
    await publisher.announce(checkpoint);
    announced = checkpoint;
  }
  return repeat(ANNOUNCE_INTERVAL_MS, stop, () => announce().catch(() => {}));
}
