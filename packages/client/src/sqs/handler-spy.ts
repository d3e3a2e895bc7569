import type { AuditLogEventConsumerMessage as Message } from './contract.ts';

type Status = 'published';
type Some<T> = T extends object ? { [Key in keyof T]?: Some<T[Key]> } : T;

export interface SpyResult {
  message: Message;
  processingResult: { status: Status };
}

function has(value: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null) return value === wanted;
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(wanted).every(([key, part]) => has(Reflect.get(value, key), part));
}

/** Lets a test see what a publisher has sent. */
export class HandlerSpy {
  #results: SpyResult[] = [];
  #next = Promise.withResolvers<void>();

  /** The first message that has these fields, at any depth. */
  checkForMessage(fields: Some<Message>, status: Status = 'published'): SpyResult | undefined {
    return this.#results.find((result) => has(result, { message: fields, processingResult: { status } }));
  }

  async waitForMessage(fields: Some<Message>, status?: Status): Promise<SpyResult> {
    for (;;) {
      const result = this.checkForMessage(fields, status);
      if (result) return result;
      await this.#next.promise;
    }
  }

  /** By the envelope's id. */
  waitForMessageWithId(id: string, status?: Status): Promise<SpyResult> {
    return this.waitForMessage({ id }, status);
  }

  getAllReceivedMessages(): SpyResult[] {
    return [...this.#results];
  }

  get counts(): Record<Status, number> {
    return { published: this.#results.length };
  }

  clear(): void {
    this.#results = [];
  }

  addPublished(message: Message): void {
    this.#results.push({ message, processingResult: { status: 'published' } });
    this.#next.resolve();
    this.#next = Promise.withResolvers();
  }
}
