import { createRules, type Normalised, normalise, type Pointer, type Rules } from '@annals/formats';
import { type Format, type Message, Rejected } from '@annals/record';
import type { Settings } from '@annals/runtime';
import { Payloads } from './payloads/payloads.ts';

export interface Decoded extends Normalised {
  /** The fetched message in place of its pointer, so that a dead letter outlives the object. */
  message: Message;
}

/** Turns messages into records as the settings say, the same way for a bus, a request and a replay. */
export class Decoder {
  readonly payloads: Payloads;
  readonly #rules: Rules;

  static async open(settings: Settings): Promise<Decoder> {
    return new Decoder(settings, await Payloads.open(settings));
  }

  private constructor(settings: Settings, payloads: Payloads) {
    this.payloads = payloads;
    this.#rules = createRules({
      keys: { add: settings.ANNALS_REDACT_KEYS ?? [], exempt: settings.ANNALS_REDACT_EXEMPT_KEYS ?? [] },
      dataSubjectPaths: settings.ANNALS_DATA_SUBJECT_PATHS ?? [],
      maxPayloadBytes: settings.ANNALS_MAX_PAYLOAD_BYTES,
    });
  }

  /** If the result has a `pointer`, go on with `follow`. */
  read(format: Format, message: Message): Normalised {
    return normalise(format, message, this.#rules);
  }

  /** Fetches an offloaded message and reads it. Throws an `Outage` if its store can't be reached. */
  async follow(format: Format, message: Message, pointer: Pointer): Promise<Decoded> {
    try {
      const fetched = { ...message, body: await this.payloads.fetch(pointer) };
      const normalised = this.read(format, fetched);
      if (normalised.pointer) throw new Rejected('invalid_message', 'The offloaded payload is only another pointer');
      return { ...normalised, message: fetched };
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      return { records: [], rejection: { reason: error.reason, message: error.message }, message };
    }
  }
}
