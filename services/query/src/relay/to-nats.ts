import type { OwnEventPublisher } from '@annals/own-events';
import { claimOwnEvents, countWaitingOwnEvents, type Postgres, releaseOwnEvents } from '@annals/store';

const EVENTS_PER_CLAIM = 100;

async function relaySubject(
  postgres: Postgres,
  publisher: OwnEventPublisher,
  subject: string,
  stop: AbortSignal,
): Promise<void> {
  await publisher.prepare(subject);
  while (!stop.aborted) {
    const events = await claimOwnEvents(postgres, 'nats', EVENTS_PER_CLAIM, subject);
    if (events.length === 0) return;
    let published = 0;
    try {
      for (const event of events) {
        await publisher.publish(event);
        published++;
      }
    } finally {
      await releaseOwnEvents(postgres, 'nats', events.slice(0, published), true);
      await releaseOwnEvents(postgres, 'nats', events.slice(published), false);
    }
  }
}

/**
 * Publishes the events that are due, in order. Subjects are relayed in parallel, so a subject that no stream stores delays
 * the others only briefly.
 */
export async function relayToNats(postgres: Postgres, publisher: OwnEventPublisher, stop: AbortSignal): Promise<void> {
  const subjects = [...(await countWaitingOwnEvents(postgres)).nats.keys()].sort();
  const outcomes = await Promise.allSettled(
    subjects.map((subject) => relaySubject(postgres, publisher, subject, stop)),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
