import type { AuditLogEventConsumerMessage as Message } from './contract.ts';

type Status = 'published';
type DeepPartial<T> = T extends object ? { [Key in keyof T]?: DeepPartial<T[Key]> } : T;

/** One message that a publisher has sent. */
export interface SpyResult {
  message: Message;
  processingResult: { status: Status };
}

function containsFields(value: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null) return value === wanted;
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(wanted).every(([key, part]) => containsFields(Reflect.get(value, key), part));
}

/** Lets a test see what a publisher has sent. Get it from the `handlerSpy` of a publisher that has `isTest: true`. */
export class HandlerSpy {
  #results: SpyResult[] = [];
  #nextPublish = Promise.withResolvers<void>();

  /** Returns the first message sent that has these fields, or `undefined`. Nested objects may be partial too. */
  checkForMessage(fields: DeepPartial<Message>, status: Status = 'published'): SpyResult | undefined {
    return this.#results.find((result) => containsFields(result, { message: fields, processingResult: { status } }));
  }

  /**
   * Resolves with the first message that has these fields, and waits for one if none has been sent. It never times out.
   */
  async waitForMessage(fields: DeepPartial<Message>, status?: Status): Promise<SpyResult> {
    for (;;) {
      const result = this.checkForMessage(fields, status);
      if (result) return result;
      await this.#nextPublish.promise;
    }
  }

  /** Waits for the message with this `id`, which is the envelope's id and not the payload's `auditEventId`. */
  waitForMessageWithId(id: string, status?: Status): Promise<SpyResult> {
    return this.waitForMessage({ id }, status);
  }

  /** Returns every message that has been sent since the last `clear`, oldest first. */
  getAllReceivedMessages(): SpyResult[] {
    return [...this.#results];
  }

  /** How many messages have been sent since the last `clear`. */
  get counts(): Record<Status, number> {
    return { published: this.#results.length };
  }

  /** Forgets the messages that have been sent so far. */
  clear(): void {
    this.#results = [];
  }

  addPublished(message: Message): void {
    this.#results.push({ message, processingResult: { status: 'published' } });
    this.#nextPublish.resolve();
    this.#nextPublish = Promise.withResolvers();
  }
}
