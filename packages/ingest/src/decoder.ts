import { createRules, type Normalised, normalise, type Pointer, type RuleSettings, type Rules } from '@annals/formats';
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
  /** Its rules, as a dead letter keeps them. */
  readonly rulesJson: string;
  readonly #settings: Required<RuleSettings>;
  readonly #rules: Rules;

  static async open(settings: Settings): Promise<Decoder> {
    return new Decoder(await Payloads.open(settings), {
      keys: { add: settings.ANNALS_REDACT_KEYS ?? [], exempt: settings.ANNALS_REDACT_EXEMPT_KEYS ?? [] },
      dataSubjectPaths: settings.ANNALS_DATA_SUBJECT_PATHS ?? [],
      maxPayloadBytes: settings.ANNALS_MAX_PAYLOAD_BYTES,
    });
  }

  private constructor(payloads: Payloads, settings: Required<RuleSettings>) {
    this.payloads = payloads;
    this.rulesJson = JSON.stringify(settings);
    this.#settings = settings;
    this.#rules = createRules(settings);
  }

  /** One that decodes as a dead letter's ingestor did, and also redacts the keys that this process does. */
  following(rulesJson: string): Decoder {
    const theirs: Required<RuleSettings> = { ...this.#settings, ...JSON.parse(rulesJson) };
    const add = [...theirs.keys.add, ...this.#settings.keys.add];
    return new Decoder(this.payloads, { ...theirs, keys: { ...theirs.keys, add } });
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
