import { hash } from 'node:crypto';
import { type Pipeline, storeMessages } from '@annals/ingest';
import { type DeadLetterDependencies, decryptOpenDeadLetters, type Ledger, type OpenDeadLetter } from '@annals/ledger';
import type { OwnEvent } from '@annals/own-events';
import { type Message, type Rejection, remember } from '@annals/record';
import {
  closeDeadLetters,
  inSteps,
  type LetterFilters,
  type LetterPageRequest,
  type LetterSummary,
  listDeadLetters,
  noteFailedReplays,
  type Postgres,
  recordOwnEvent,
} from '@annals/store';

/** Makes the event that records a deed. */
type Recording = (deed: string, data: object) => OwnEvent;

export type ReadableLetter = OpenDeadLetter & { original: Message };

export const isReadable = (letter: OpenDeadLetter): letter is ReadableLetter => letter.original !== null;

/** What one actor does with dead letters. Each deed becomes a row. */
export class DeadLetterService {
  readonly #ledger: Ledger;
  readonly #postgres: Postgres;
  readonly #pipeline: Pipeline;
  readonly #event: Recording;

  constructor({ ledger, postgres }: DeadLetterDependencies, pipeline: Pipeline, event: Recording) {
    this.#ledger = ledger;
    this.#postgres = postgres;
    this.#pipeline = pipeline;
    this.#event = event;
  }

  /** The read is on record before anything is shown. */
  async reveal(letter: ReadableLetter): Promise<Message> {
    await recordOwnEvent(this.#postgres, this.#eventAbout(letter, 'read', {}));
    return letter.original;
  }

  async replay(letter: ReadableLetter, correction: Message | null): Promise<Rejection | null> {
    const [rejection = null] = await this.#replay([letter], correction);
    return rejection;
  }

  async replayAll(filters: LetterFilters): Promise<{ replayed: number; failed: number }> {
    const outcome = { replayed: 0, failed: 0 };
    for await (const letters of inSteps(this.#postgres, filters, (page) =>
      decryptOpenDeadLetters({ ledger: this.#ledger, postgres: this.#postgres }, page),
    )) {
      const readable = letters.filter(isReadable);
      outcome.failed += letters.length - readable.length;
      for (const rejection of await this.#replay(readable, null)) outcome[rejection ? 'failed' : 'replayed']++;
    }
    return outcome;
  }

  async discard(filters: LetterFilters, reason: string): Promise<number> {
    const read = (page: LetterPageRequest): Promise<LetterSummary[]> =>
      listDeadLetters(this.#postgres, { ...page, order: 'asc' });
    let discarded = 0;
    for await (const letters of inSteps(this.#postgres, filters, read)) {
      discarded += await closeDeadLetters(
        this.#postgres,
        letters.map(({ id }) => id),
        'discarded',
        (closed) =>
          letters.filter(({ id }) => closed.has(id)).map((letter) => this.#eventAbout(letter, 'discarded', { reason })),
      );
    }
    return discarded;
  }

  /** The rows come first. After a crash the letter is still open, and replaying it again doubles nothing. */
  async #replay(letters: readonly ReadableLetter[], correction: Message | null): Promise<(Rejection | null)[]> {
    const { decoder, storage } = this.#pipeline;
    const decoderFor = remember((rules) => decoder.withSavedRules(rules));
    const submissions = letters.map((letter) => ({
      ...letter,
      message: correction ?? letter.original,
      decoder: decoderFor(letter.rules),
      rejectOnPayloadOutage: true,
    }));
    const rejections = await storeMessages(submissions, decoder, storage);
    const how = {
      corrected: correction !== null,
      ...(correction && { correctionSha256: hash('sha256', correction.body) }),
    };

    const stored = letters.filter((_, at) => !rejections[at]);
    // One that someone else closed meanwhile has been stored all the same.
    await closeDeadLetters(
      this.#postgres,
      stored.map(({ id }) => id),
      'replayed',
      () => stored.map((letter) => this.#eventAbout(letter, 'replayed', how)),
    );
    const failures = letters.flatMap(({ id }, at) => {
      const rejection = rejections[at];
      return rejection ? [{ id, rejection: correction ? null : rejection }] : [];
    });
    if (failures.length > 0) {
      const ids = failures.map(({ id }) => id);
      const which = ids.length === 1 ? { deadLetterId: ids[0] } : { deadLetterIds: ids };
      await noteFailedReplays(this.#postgres, failures, this.#event('replay_failed', { ...which, ...how }));
    }
    return rejections;
  }

  #eventAbout({ id, channel, address, position, reason }: LetterSummary, deed: string, more: object): OwnEvent {
    return this.#event(deed, { deadLetterId: id, channel, address, position, quarantinedFor: reason, ...more });
  }
}
