import { canonical, isObject, type Json, Rejected } from '@annals/record';
import type { JetStreamClient, PubAck } from '@nats-io/jetstream';
import { v7 } from 'uuid';
import { checked } from '../checked.ts';
import { auditContext } from '../context.ts';
import { toJson } from '../to-json.ts';
import { sentenceOf } from '../watch.ts';

export { Rejected };

const SUBJECT = /^[^\s.*>]+(?:\.[^\s.*>]+)*$/;

export interface CloudEventFields {
  type: string;
  data?: unknown;
  /** A new UUID v7 unless given. */
  id?: string | undefined;
  /** Now unless given. */
  time?: Date | string | undefined;
  /** The id of what it is about. */
  subject?: string | undefined;
  /** These two are the context's unless given. */
  tenantid?: string | undefined;
  actorid?: string | undefined;
  [extension: string]: unknown;
}

export interface CloudEvent extends CloudEventFields {
  specversion: '1.0';
  source: string;
  id: string;
  time: string;
}

/** JetStream may or may not have the event. Publishing `event` again makes no second row. */
export class NotConfirmed extends Error {
  readonly #event: CloudEvent;

  constructor(subject: string, event: CloudEvent, cause: unknown) {
    super(`JetStream didn't confirm the event on ${subject}: ${sentenceOf(cause)}. Does a stream take that subject?`, {
      cause,
    });
    this.#event = event;
  }

  /** A getter, so that a logger doesn't print it with the error. */
  get event(): CloudEvent {
    return this.#event;
  }
}

/** Publishes structured CloudEvents. They aren't redacted here, since other consumers read them too. */
export class CloudEventPublisher {
  readonly #jetstream: Pick<JetStreamClient, 'publish'>;
  readonly #source: string;

  constructor(jetstream: Pick<JetStreamClient, 'publish'>, { source }: { source: string }) {
    this.#jetstream = jetstream;
    this.#source = source;
  }

  /** Resolves once a stream has the event. One that Annals couldn't read is `Rejected` before anything is sent. */
  async publish(subject: string, fields: CloudEventFields): Promise<{ event: CloudEvent; ack: PubAck }> {
    if (!SUBJECT.test(subject)) throw new TypeError('The subject must be dotted words, with no space or wildcard');
    const event = this.#complete(fields);
    const body = checked('cloudevents', canonical(event as Json));
    // An id is unique only within its source, and JetStream drops what has the id of any other message in the stream.
    const msgID = [event.source, event.id].map((part) => encodeURIComponent(`${part}`.toWellFormed())).join('/');
    const ack = await this.#jetstream.publish(subject, body, { msgID }).catch((cause: unknown) => {
      throw new NotConfirmed(subject, event, cause);
    });
    return { event, ack };
  }

  #complete(fields: CloudEventFields): CloudEvent {
    const stated = toJson({ ...fields }) as CloudEventFields;
    // It was completed before, and must not take on the context of whoever sends it again.
    if (stated.specversion) return stated as CloudEvent;
    const { actor, ip, userAgent, requestId } = auditContext();
    const event = {
      ...{ specversion: '1.0', source: this.#source, id: v7(), time: new Date(), datacontenttype: 'application/json' },
      ...{ tenantid: actor?.tenantId?.toString(), actorid: actor?.id?.toString(), requestid: requestId },
      ...stated,
      // Annals looks for these two in the data.
      ...(isObject(stated.data) && { data: { ip, userAgent, ...stated.data } }),
    };
    return toJson(event) as CloudEvent;
  }
}
