import { type Ledger, openSignedTree } from '@annals/ledger';
import type { Publisher } from '@annals/own-events';
import { repeat } from '@annals/runtime';

const ANNOUNCE_EVERY_MS = 5000;

/** Publishes the checkpoint whenever it has changed. An outage of NATS is told of by the relay. */
export function announceCheckpoints(ledger: Ledger, publisher: Publisher, stop: AbortSignal): Promise<void> {
  let announced: string | null = null;
  async function announce(): Promise<void> {
    const footing = await ledger.current();
    const { checkpoint } = footing.head;
    if (checkpoint === null || checkpoint === announced || !openSignedTree(footing)) return;
    await publisher.announce(checkpoint);
    announced = checkpoint;
  }
  return repeat(ANNOUNCE_EVERY_MS, stop, () => announce().catch(() => {}));
}
