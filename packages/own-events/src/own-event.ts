import { randomUUID } from 'node:crypto';
import type { Settings } from '@annals/runtime';

/** The events that go to NATS. Every other is only a row. */
const PUBLISHED = ['audit.dlq.alert', 'audit.export.requested', 'audit.export.completed'] as const;

/** Checkpoints go here as signed notes. They are no events, and make no rows. */
export const CHECKPOINT_SUBJECT = 'annals.checkpoint';

export type EventNames = Pick<Settings, 'ANNALS_EVENT_PREFIX' | 'ANNALS_EVENT_SOURCE'>;

/** Written out once, where it happens, so that every copy of it makes the same row. */
export interface OwnEvent {
  id: string;
  /** The NATS subject, or `null` if it isn't published. */
  subject: string | null;
  /** A structured CloudEvent. */
  body: string;
}

export interface Happening {
  /** The type, without its `.v1`. */
  name: string;
  /** In place of that, for a type that has no version. */
  type?: string;
  /** Events with one id are one event. */
  id?: string | undefined;
  time?: string;
  tenantId?: string | null;
  actorId?: string;
  data: object;
}

export function publishedSubjects({ ANNALS_EVENT_PREFIX: prefix }: EventNames): string[] {
  return PUBLISHED.map((name) => `${prefix}.${name}`);
}

export function ownEvent(names: EventNames, happening: Happening): OwnEvent {
  const { name, id = randomUUID(), time = new Date().toISOString(), tenantId, actorId, data } = happening;
  const event = {
    specversion: '1.0',
    type: happening.type ?? `${name}.v1`,
    source: names.ANNALS_EVENT_SOURCE,
    id,
    time,
    datacontenttype: 'application/json',
    tenantid: tenantId ?? undefined,
    actorid: actorId,
    data,
  };
  const subject = `${names.ANNALS_EVENT_PREFIX}.${name}`;
  return { id, subject: publishedSubjects(names).includes(subject) ? subject : null, body: JSON.stringify(event) };
}

/** The way to NATS. Its calls fail with an `Outage`. */
export interface Publisher {
  /** Resolves if a stream takes the subject. Without one, each attempt would reach plain subscribers again. */
  prepare(subject: string): Promise<void>;
  /** False if the stream already had an event with this id. */
  publish(event: OwnEvent): Promise<boolean>;
  /** To whoever listens, and to a stream if one takes the subject. The next checkpoint makes up for one that is missed. */
  announce(checkpoint: string): Promise<void>;
}
