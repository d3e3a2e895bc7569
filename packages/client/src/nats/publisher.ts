import { isObject, type Json, Rejected, toCanonicalJson } from '@annals/record';
import type { JetStreamClient, PubAck } from '@nats-io/jetstream';
import { v7 } from 'uuid';
import { checkMessage } from '../check-message.ts';
import { auditContext } from '../context.ts';
import { describeError } from '../describe-error.ts';
import { toJson } from '../to-json.ts';

export { Rejected };

const SUBJECT = /^[^\s.*>]+(?:\.[^\s.*>]+)*$/;

/** The attributes of a CloudEvent that you give to `publish`. Any other key becomes an extension attribute. */
export interface CloudEventFields {
  /** What happened, such as `clinical.patient_record.read.v1`. */
  type: string;
  /**
   * The event's data. If it is an object, the audit context's `ip` and `userAgent` are added, unless it has its own.
   */
  data?: unknown;
  /** The default is a new UUID v7. */
  id?: string | undefined;
  /** When the event happened. The default is the current time. */
  time?: Date | string | undefined;
  /** The id of the entity that the event is about. This isn't the NATS subject. */
  subject?: string | undefined;
  /** The default is the tenant of the audit context's actor. */
  tenantid?: string | undefined;
  /** The default is the id of the audit context's actor. */
  actorid?: string | undefined;
  [extension: string]: unknown;
}

/** A CloudEvent with every attribute filled in. Passing it to `publish` again sends it unchanged. */
export interface CloudEvent extends CloudEventFields {
  specversion: '1.0';
  source: string;
  id: string;
  time: string;
}

/**
 * Thrown when JetStream doesn't confirm an event, which a stream may or may not have stored. Publish the error's
 * `event` again: a second copy makes no second row.
 */
export class NotConfirmed extends Error {
  readonly #event: CloudEvent;

  constructor(subject: string, event: CloudEvent, cause: unknown) {
    super(
      `JetStream didn't confirm the event on ${subject}: ${describeError(cause)}. Does a stream take that subject?`,
      {
        cause,
      },
    );
    this.#event = event;
  }

  /** The event to publish again. It is a getter, so that a logger doesn't print the event's data with the error. */
  get event(): CloudEvent {
    return this.#event;
  }
}

/**
 * Publishes CloudEvents to NATS JetStream, in structured mode. The events aren't redacted here, because other consumers
 * read the stream too.
 *
 * @example
 * const publisher = new CloudEventPublisher(jetstream(connection), { source: 'clinic/charts' });
 * await publisher.publish(subject, { type: 'clinical.patient_record.read.v1', data: { patientId } });
 */
export class CloudEventPublisher {
  readonly #jetstream: Pick<JetStreamClient, 'publish'>;
  readonly #source: string;

  /** `source` names this service. It is the `source` attribute of each event, and the `producer` of each row. */
  constructor(jetstream: Pick<JetStreamClient, 'publish'>, { source }: { source: string }) {
    this.#jetstream = jetstream;
    this.#source = source;
  }

  /**
   * Fills in the event's id, its time and the audit context, and publishes it. Resolves once a stream has stored it.
   *
   * @throws `Rejected`, before anything is sent, if Annals couldn't read the event.
   * @throws `NotConfirmed` if no stream confirmed the event.
   */
  async publish(subject: string, fields: CloudEventFields): Promise<{ event: CloudEvent; ack: PubAck }> {
    if (!SUBJECT.test(subject)) throw new TypeError('The subject must be dotted words, with no space or wildcard');
    const event = this.#complete(fields);
    const body = checkMessage('cloudevents', toCanonicalJson(event as Json));
    // JetStream drops a message that has the id of another message in the stream. An event's id is unique only within
    // its source, so the message's id has both.
    const msgID = [event.source, event.id].map((part) => encodeURIComponent(`${part}`.toWellFormed())).join('/');
    const ack = await this.#jetstream.publish(subject, body, { msgID }).catch((cause: unknown) => {
      throw new NotConfirmed(subject, event, cause);
    });
    return { event, ack };
  }

  #complete(fields: CloudEventFields): CloudEvent {
    const stated = toJson({ ...fields }) as CloudEventFields;
    // An event with a `specversion` is being sent again, and must not take on the context of whoever resends it.
    if (stated.specversion) return stated as CloudEvent;
    const { actor, ip, userAgent, requestId } = auditContext();
    const event = {
      ...{ specversion: '1.0', source: this.#source, id: v7(), time: new Date(), datacontenttype: 'application/json' },
      ...{ tenantid: actor?.tenantId?.toString(), actorid: actor?.id?.toString(), requestid: requestId },
      ...stated,
      // Annals reads `ip` and `userAgent` from the data, and not from attributes.
      ...(isObject(stated.data) && { data: { ip, userAgent, ...stated.data } }),
    };
    return toJson(event) as CloudEvent;
  }
}
