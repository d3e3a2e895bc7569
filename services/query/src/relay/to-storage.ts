import { type Pipeline, storeMessages } from '@annals/ingest';
import type { DeadLetter } from '@annals/record';
import { claimOwnEvents, type Postgres, releaseOwnEvents } from '@annals/store';

const EVENTS_PER_STEP = 2000;

/** Makes rows of the events that are due. */
export async function relayToStorage(
  postgres: Postgres,
  { decoder, storage }: Pipeline,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    const events = await claimOwnEvents(postgres, 'storage', EVENTS_PER_STEP);
    if (events.length === 0) return;
    // With its subject, an event makes the same row as the copy that an ingestor may read from NATS.
    const submissions = events.map(({ id, subject, body }) => ({
      format: 'cloudevents' as const,
      channel: 'annals' as const,
      address: subject,
      position: id,
      message: { body: Buffer.from(body), subject: subject ?? undefined },
    }));
    let delivered = false;
    try {
      const rejections = await storeMessages(submissions, decoder, storage);
      const letters = submissions.flatMap(({ message, address, ...origin }, at): DeadLetter[] => {
        const rejection = rejections[at];
        return rejection
          ? [{ ...origin, address: address ?? 'annals', rejection, attempts: 1, original: message }]
          : [];
      });
      if (letters.length > 0) await storage.quarantine(letters);
      delivered = true;
    } finally {
      await releaseOwnEvents(postgres, 'storage', events, delivered);
    }
  }
}
