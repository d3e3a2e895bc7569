import { readEventId } from '@annals/formats';
import { alertEvent, type EventNames, publishedSubjects } from '@annals/own-events';
import { deadLetterId } from '@annals/record';
import type { Alerting } from '@annals/store';

/** How a new dead letter becomes an alert. */
export function alertingFor(names: EventNames): Alerting {
  const ownSubjects = publishedSubjects(names);
  return {
    names,
    // If Annals' own events are refused, an alert of that would be refused in its turn, without end.
    warrants: ({ channel, address, rejection }) =>
      channel !== 'annals' && !(ownSubjects.includes(address) && rejection.reason === 'store_rejected'),
    eventOf: (letter) =>
      alertEvent(names, {
        originalSubject: letter.address,
        originalEventId: readEventId(letter.format, letter.original),
        deliveryAttempts: letter.attempts,
        lastError: letter.rejection.message,
        failedAt: new Date().toISOString(),
        disposition: 'quarantined',
        channel: letter.channel,
        deadLetterId: deadLetterId(letter),
        reason: letter.rejection.reason,
      }),
  };
}
