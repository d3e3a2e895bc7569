import { hash } from 'node:crypto';
import { CHECKPOINT_SUBJECT, listPublishedSubjects, type OwnEvent, type OwnEventPublisher } from '@annals/own-events';
import { Outage, type Settings } from '@annals/runtime';
import { JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';
import { headers, type NatsConnection, nanos } from '@nats-io/transport-node';
import { connectNats } from './connect.ts';
import { explainNatsError } from './errors.ts';
import { createJetStreamManager } from './jetstream.ts';
import { findStreamName, nullIfNotFound } from './streams.ts';

const OWN_STREAM = 'ANNALS';
const SEVEN_YEARS_MS = 2557 * 24 * 60 * 60 * 1000;
/**
 * How long Annals' own stream recognises the id of an event, and drops a second copy. An event is published again if a
 * process crashes after publishing it and before recording that it did.
 */
const DUPLICATE_WINDOW_MS = 60 * 60 * 1000;

/** Publishes Annals' own events through JetStream. It connects on first use, and again after the connection closes. */
export class NatsPublisher implements OwnEventPublisher, AsyncDisposable {
  readonly #settings: Settings;
  #connecting: Promise<NatsConnection> | null = null;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  prepare(subject: string): Promise<void> {
    return this.#withConnection(async (manager) => {
      if (await findStreamName(manager, subject)) return;
      if (this.#settings.ANNALS_NATS_CREATE_STREAM) return this.#createStream(manager, subject);
      throw new Outage(`No stream takes ${subject}. Add it to one, or set ANNALS_NATS_CREATE_STREAM=true`);
    });
  }

  publish({ subject, id, body }: OwnEvent): Promise<boolean> {
    return this.#withConnection(async (manager) => {
      const eventHeaders = headers();
      eventHeaders.set('Content-Type', 'application/cloudevents+json');
      const { duplicate } = await manager
        .jetstream()
        .publish(subject ?? '', body, { msgID: id, headers: eventHeaders });
      return !duplicate;
    });
  }

  announce(checkpoint: string): Promise<void> {
    return this.#withConnection(async (_, nats) => {
      // The message id makes a stream keep one copy of the checkpoint, however many processes announce it.
      const checkpointHeaders = headers();
      checkpointHeaders.set('Nats-Msg-Id', hash('sha256', checkpoint));
      nats.publish(CHECKPOINT_SUBJECT, checkpoint, { headers: checkpointHeaders });
      await nats.flush();
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    void this.#connecting?.then((nats) => nats.close()).catch(() => {});
  }

  /** Creates or extends Annals' own stream, so that it stores each of Annals' subjects that no stream stores yet. */
  async #createStream(manager: JetStreamManager, subject: string): Promise<void> {
    const subjects: string[] = [];
    for (const wanted of new Set([...listPublishedSubjects(this.#settings), CHECKPOINT_SUBJECT, subject])) {
      if (!(await findStreamName(manager, wanted))) subjects.push(wanted);
    }
    const existing = await manager.streams.info(OWN_STREAM).catch(nullIfNotFound);
    if (existing) {
      await manager.streams.update(OWN_STREAM, {
        subjects: [...new Set([...(existing.config.subjects ?? []), ...subjects])],
      });
    } else if (subjects.length > 0) {
      const limits = { max_age: nanos(SEVEN_YEARS_MS), duplicate_window: nanos(DUPLICATE_WINDOW_MS) };
      await manager.streams.add({ name: OWN_STREAM, description: "Annals' own events", subjects, ...limits });
    }
  }

  async #withConnection<T>(work: (manager: JetStreamManager, nats: NatsConnection) => Promise<T>): Promise<T> {
    try {
      this.#connecting ??= this.#connect();
      const nats = await this.#connecting;
      return await work(await createJetStreamManager(nats, this.#settings), nats);
    } catch (error) {
      throw new Outage(
        error instanceof JetStreamApiError ? `JetStream refused: ${error.message}` : explainNatsError(error),
      );
    }
  }

  #connect(): Promise<NatsConnection> {
    const connecting = connectNats(this.#settings);
    const forget = (): void => {
      this.#connecting = null;
    };
    connecting.then((nats) => nats.closed()).then(forget, forget);
    return connecting;
  }
}
