import type { Channel, RejectionReason } from '@annals/record';
import { type EventNames, type OwnEvent, ownEvent } from './own-event.ts';

/** What a source can be kept waiting by. Each has outages of its own. */
export const DEPENDENCIES = ['storage', 'bus', 'payloads'] as const;

export type Dependency = (typeof DEPENDENCIES)[number];

interface Trouble {
  channel: Channel;
  originalSubject: string;
  originalEventId: string | null;
  deliveryAttempts: number;
  lastError: string;
  failedAt: string;
}

export type Alert = Trouble &
  (
    | { disposition: 'quarantined'; deadLetterId: string; reason: RejectionReason }
    | { disposition: 'retrying' | 'recovered'; waitingFor: Dependency }
    | { disposition: 'lost'; lostCount: number }
  );

const OUTAGE_REMEDIES: Record<Dependency, string> = {
  storage: 'Mend the store that lastError names. Messages wait on their bus meanwhile, for as long as it keeps them',
  bus: 'Mend the broker, or the way to it: `annals doctor` says what is wrong. Reading resumes by itself',
  payloads: 'Mend the payload store that lastError names. Its messages wait on their queue, and the others are stored',
};

function remedyFor(alert: Alert): string {
  switch (alert.disposition) {
    case 'quarantined':
      return `See \`annals dlq show ${alert.deadLetterId}\`, then replay it, corrected if need be, or discard it`;
    case 'retrying':
      return OUTAGE_REMEDIES[alert.waitingFor];
    case 'recovered':
      return 'Nothing: what waited is being stored. `GET /v1/sources` shows how much is left';
    case 'lost':
      return 'Have the publishers send that period again, which doubles nothing. Then make the broker keep messages longer';
  }
}

export function alertEvent(names: EventNames, alert: Alert, id?: string): OwnEvent {
  return ownEvent(names, { name: 'audit.dlq.alert', id, data: { ...alert, remedy: remedyFor(alert) } });
}

/** Stands for the alerts that were held back, of which `last` was the latest. */
export function suppressedEvent(names: EventNames, last: OwnEvent, suppressed: number): OwnEvent {
  const { data } = JSON.parse(last.body) as { data: Alert };
  const more = data.disposition === 'quarantined' && {
    remedy: 'There are too many to tell of one by one: see `annals dlq list`',
  };
  return ownEvent(names, { name: 'audit.dlq.alert', data: { ...data, ...more, suppressed } });
}
