import type { Redactor } from '@annals/record';
import type {
  AfterQueryEvent,
  DataSource,
  EntitySubscriberInterface,
  InsertEvent,
  ObjectLiteral,
  QueryRunner,
  RemoveEvent,
  UpdateEvent,
} from 'typeorm';
import { type OutboxOptions, rulesOf } from '../outbox/repository.ts';
import { planFor } from './auditable.ts';
import type { Message, Route } from './route.ts';
import { changeOf, type Write } from './row-change.ts';
import { type KafkaOptions, toKafka } from './to-kafka.ts';
import { toOutbox } from './to-outbox.ts';

/** With `kafka`, changes are published after their commit. Without, they go to the outbox. */
export type AuditSubscriberOptions = OutboxOptions & Partial<KafkaOptions>;

interface OnRunner {
  queryRunner: QueryRunner;
}

/** What `pg` says of a statement. */
interface Outcome {
  command?: string;
  rowCount?: number | null;
}

/** Records the changes to every `@Auditable()` entity. */
export class AuditSubscriber implements EntitySubscriberInterface<ObjectLiteral> {
  readonly #route: Route;
  readonly #redactor: Redactor;
  readonly #lastOutcome = new WeakMap<QueryRunner, Outcome>();
  readonly #gathering = new WeakMap<QueryRunner, { messages: Message[]; sent: Promise<void> }>();

  /** Call it once the data source is initialised: initialising replaces its subscribers. */
  static attach(dataSource: DataSource, options: AuditSubscriberOptions = {}): AuditSubscriber {
    if (!dataSource.isInitialized) throw new Error('AuditSubscriber.attach needs a DataSource that is initialised');
    if (dataSource.subscribers.some((subscriber) => subscriber instanceof AuditSubscriber)) {
      throw new Error('This DataSource has an AuditSubscriber already, and a second would double each row');
    }
    for (const metadata of dataSource.entityMetadatas) planFor(metadata);
    const subscriber = new AuditSubscriber(options);
    dataSource.subscribers.push(subscriber);
    return subscriber;
  }

  private constructor({ kafka, ...options }: AuditSubscriberOptions) {
    this.#route = kafka ? toKafka({ ...options, kafka }) : toOutbox(options);
    this.#redactor = rulesOf(options).redactor;
  }

  async afterInsert({ queryRunner, metadata, entity }: InsertEvent<ObjectLiteral>): Promise<void> {
    if (this.#touchedNothing(queryRunner, 'INSERT')) return;
    await this.#record(queryRunner, { metadata, operation: 'INSERT', keyed: entity, after: entity });
  }

  async afterUpdate(event: UpdateEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entity: after, databaseEntity: before } = event;
    if (!before && after && this.#touchedNothing(queryRunner, 'UPDATE')) return;
    const touched = before && [...event.updatedColumns, ...event.updatedRelations.flatMap((one) => one.joinColumns)];
    await this.#record(queryRunner, { metadata, operation: 'UPDATE', keyed: before, before, after, touched });
  }

  async afterRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entity: held, databaseEntity: before } = event;
    if (!before && this.#touchedNothing(queryRunner, 'DELETE')) return;
    await this.#record(queryRunner, { metadata, operation: 'DELETE', keyed: before, before, held });
  }

  afterSoftRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, () => 'now()');
  }

  afterRecover(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, null);
  }

  afterQuery({ queryRunner, rawResults }: AfterQueryEvent): void {
    const { command, rowCount }: Outcome = rawResults ?? {};
    this.#lastOutcome.set(queryRunner, { command, rowCount });
  }

  afterTransactionStart({ queryRunner }: OnRunner): void {
    this.#route.began?.(queryRunner);
  }

  /** After an error that the host caught, Postgres answers COMMIT with ROLLBACK, and TypeORM doesn't notice. */
  async afterTransactionCommit({ queryRunner }: OnRunner): Promise<void> {
    await this.#route.ended?.(queryRunner, this.#lastOutcome.get(queryRunner)?.command !== 'ROLLBACK');
  }

  async afterTransactionRollback({ queryRunner }: OnRunner): Promise<void> {
    await this.#route.ended?.(queryRunner, false);
  }

  /** The row stays, so it is an update of that one column. */
  async #recordDeleteDate(event: RemoveEvent<ObjectLiteral>, byCriteria: unknown): Promise<void> {
    const { queryRunner, metadata, entity, databaseEntity: before } = event;
    const column = metadata.deleteDateColumn;
    if (!column || (!before && this.#touchedNothing(queryRunner, 'UPDATE'))) return;
    const after = entity ?? column.createValueMap(byCriteria);
    await this.#record(queryRunner, { metadata, operation: 'UPDATE', keyed: before, before, after, touched: [column] });
  }

  /** TypeORM tells of a statement even if it matched no row, or met a conflict and did nothing. */
  #touchedNothing(runner: QueryRunner, command: string): boolean {
    const outcome = this.#lastOutcome.get(runner);
    return outcome?.command === command && outcome.rowCount === 0;
  }

  /** TypeORM tells of all the entities of one save at once, and they go on together. */
  async #record(runner: QueryRunner, write: Write): Promise<void> {
    const plan = planFor(write.metadata);
    const change = plan && changeOf(write, plan, this.#redactor);
    if (!change) return;
    const message = this.#route.messageOf(change);
    let gathering = this.#gathering.get(runner);
    if (!gathering) {
      const messages: Message[] = [];
      const sent = Promise.resolve().then(() => {
        this.#gathering.delete(runner);
        return this.#route.send(messages, runner);
      });
      gathering = { messages, sent };
      this.#gathering.set(runner, gathering);
    }
    gathering.messages.push(message);
    await gathering.sent;
  }
}
