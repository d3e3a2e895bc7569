import type { Channel, Format, Message } from '@annals/record';

/**
 * A bus, as the delivery loop sees it. An ingestor only moves messages: the loop decodes, batches, retries,
 * reconnects, counts and stops. `Receipt` is whatever the bus needs in order to settle one message.
 */
export interface Source<AckHandle> {
  channel: Channel;
  format: Format;
  /** The subjects, topics, queue or table that it reads. */
  address: string;
  /** Resolves once messages can be received. If it throws, it has left nothing open and is called again. */
  connect(): Promise<SourceConnection<AckHandle>>;
  /** What an error of the bus's client means, in a sentence that holds no payload or secret. */
  explainError(error: unknown): string;
  /** Told of each message once its rows are durable, by the id of its first event. */
  onStored?(eventId: string): void;
  /**
   * For a bus that keeps what was settled: passes the intake all that it took from a time on, up to where it ends now.
   * The readers' own places don't move. It resolves only if it got that far, with what the operator should know.
   */
  reread?(from: number, intake: MessageSink<unknown>): Promise<string[]>;
}

export interface SourceConnection<AckHandle> {
  /**
   * Passes messages to the intake until its signal aborts. If it throws, the loop settles what it can and connects
   * again after a pause. If it returns early, the loop does so at once, as after a change of topics.
   */
  receive(intake: MessageSink<AckHandle>): Promise<void>;
  /**
   * These are stored or quarantined: never deliver them again. Calls don't overlap, and come in the order of arrival,
   * but for a message that had to be fetched from a payload store. A failure loses nothing, as the bus then delivers them again.
   */
  ack(receipts: AckHandle[]): Promise<void>;
  /** These are still wanted: give them to no one else. Called every `keepAliveMs`, also with none. */
  keepAlive(receipts: AckHandle[]): Promise<void>;
  keepAliveMs: number;
  /** These won't be stored by this process: deliver them again soon. */
  nack(receipts: AckHandle[]): Promise<void>;
  /** Counts the messages that no process has settled, and tells of any that the bus has dropped unread. Calls don't overlap. */
  measureLag(lost: (loss: MessageLoss) => void): Promise<number>;
  /** Why a part of what is wanted can't be read, although the rest is. It counts as an outage. */
  partialOutage?(): string | null;
  /** What an operator should know although the connection works, such as a topic that doesn't exist yet. */
  warnings(): string[];
  close(): Promise<void>;
}

export interface ReceivedMessage<AckHandle> {
  /** `null` for what carries no event, such as a tombstone or a checkpoint. It is counted, and acked in its turn. */
  message: Message | null;
  /** The subject, topic, queue or table. */
  address: string;
  /** Where on that the message is. Every delivery of it has the same position. */
  position: string;
  /** How often the bus has delivered it. */
  attempts: number;
  ackHandle: AckHandle;
}

export interface MessageLoss {
  /** The same for every process that notices this loss. */
  key: string;
  address: string;
  count: number;
  description: string;
}

export interface MessageSink<AckHandle> {
  signal: AbortSignal;
  /** Await this before asking the bus for more. It waits while storage is down or behind, and is false on a stop. */
  waitForCapacity(): Promise<boolean>;
  /** Takes a message even without room, since it has already left the bus. */
  accept(arrival: ReceivedMessage<AckHandle>): void;
}
