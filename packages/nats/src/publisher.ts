import { hash } from 'node:crypto';
import { CHECKPOINT_SUBJECT, type OwnEvent, type Publisher, publishedSubjects } from '@annals/own-events';
import { Outage, type Settings } from '@annals/runtime';
import { JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';
import { headers, type NatsConnection, nanos } from '@nats-io/transport-node';
import { connectNats, explainNats } from './connect.ts';
import { managerFor } from './jetstream.ts';
import { nullIfGone, streamFor } from './streams.ts';

const OWN_STREAM = 'ANNALS';
const SEVEN_YEARS_MS = 2557 * 24 * 60 * 60 * 1000;
/** How long that stream knows an event that is published again, as after a crash between publishing and noting it. */
const DUPLICATE_WINDOW_MS = 60 * 60 * 1000;

/** Publishes Annals' own events through JetStream. It connects when it is needed, and again after any fault. */
export class NatsPublisher implements Publisher, AsyncDisposable {
  readonly #settings: Settings;
  #connecting: Promise<NatsConnection> | null = null;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  prepare(subject: string): Promise<void> {
    return this.#use(async (manager) => {
      if (await streamFor(manager, subject)) return;
      if (this.#settings.ANNALS_NATS_CREATE_STREAM) return this.#createStream(manager, subject);
      throw new Outage(`No stream takes ${subject}. Add it to one, or set ANNALS_NATS_CREATE_STREAM=true`);
    });
  }

  publish({ subject, id, body }: OwnEvent): Promise<boolean> {
    return this.#use(async (manager) => {
      const structured = headers();
      structured.set('Content-Type', 'application/cloudevents+json');
      const { duplicate } = await manager.jetstream().publish(subject ?? '', body, { msgID: id, headers: structured });
      return !duplicate;
    });
  }

  announce(checkpoint: string): Promise<void> {
    return this.#use(async (_, nats) => {
      // A stream keeps one copy, however many processes announce it.
      const identified = headers();
      identified.set('Nats-Msg-Id', hash('sha256', checkpoint));
      nats.publish(CHECKPOINT_SUBJECT, checkpoint, { headers: identified });
      await nats.flush();
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    void this.#connecting?.then((nats) => nats.close()).catch(() => {});
  }

  async #createStream(manager: JetStreamManager, subject: string): Promise<void> {
    const subjects: string[] = [];
    for (const wanted of new Set([...publishedSubjects(this.#settings), CHECKPOINT_SUBJECT, subject])) {
      if (!(await streamFor(manager, wanted))) subjects.push(wanted);
    }
    const made = await manager.streams.info(OWN_STREAM).catch(nullIfGone);
    if (made) {
      await manager.streams.update(OWN_STREAM, {
        subjects: [...new Set([...(made.config.subjects ?? []), ...subjects])],
      });
    } else if (subjects.length > 0) {
      const keeping = { max_age: nanos(SEVEN_YEARS_MS), duplicate_window: nanos(DUPLICATE_WINDOW_MS) };
      await manager.streams.add({ name: OWN_STREAM, description: "Annals' own events", subjects, ...keeping });
    }
  }

  async #use<T>(work: (manager: JetStreamManager, nats: NatsConnection) => Promise<T>): Promise<T> {
    try {
      this.#connecting ??= this.#connect();
      const nats = await this.#connecting;
      return await work(await managerFor(nats, this.#settings), nats);
    } catch (error) {
      throw new Outage(error instanceof JetStreamApiError ? `JetStream refused: ${error.message}` : explainNats(error));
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
