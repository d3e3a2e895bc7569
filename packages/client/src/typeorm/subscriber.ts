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
import type { Route } from './route.ts';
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
  /** Whether it is an insert that may have left some of its rows out. */
  maySkip?: boolean;
}

/** Records the changes to every `@Auditable()` entity. */
export class AuditSubscriber implements EntitySubscriberInterface<ObjectLiteral> {
  readonly #route: Route;
  readonly #redactor: Redactor;
  readonly #lastOutcome = new WeakMap<QueryRunner, Outcome>();
  readonly #gathering = new WeakMap<QueryRunner, { writes: Write[]; sent: Promise<void> }>();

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

  /** Resolves once Kafka has every committed change, or its failure has been reported. Await it before disconnecting. */
  async flush(): Promise<void> {
    await this.#route.flush?.();
  }

  afterInsert({ queryRunner, metadata, entity }: InsertEvent<ObjectLiteral>): Promise<void> {
    return this.#record(queryRunner, { metadata, operation: 'INSERT', keyed: entity, after: entity });
  }

  async afterUpdate(event: UpdateEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entity: after, databaseEntity: before } = event;
    if (!before && after && this.#touchedNothing(queryRunner, 'UPDATE')) return;
    const touched = before && [...event.updatedColumns, ...event.updatedRelations.flatMap((one) => one.joinColumns)];
    // With no column named, the row was moved through its parent's list, and TypeORM doesn't say where to.
    const values = touched?.length === 0 ? {} : { before, after, touched };
    await this.#record(queryRunner, { metadata, operation: 'UPDATE', keyed: before, ...values });
  }

  async afterRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entityId, entity: held, databaseEntity: before } = event;
    const keyed = before ?? (entityId === undefined ? undefined : metadata.ensureEntityIdMap(entityId));
    if (!keyed && this.#touchedNothing(queryRunner, 'DELETE')) return;
    await this.#record(queryRunner, { metadata, operation: 'DELETE', keyed, before, held });
  }

  afterSoftRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, () => 'now()');
  }

  afterRecover(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, null);
  }

  afterQuery({ queryRunner, query, rawResults }: AfterQueryEvent): void {
    const { command, rowCount }: Outcome = rawResults ?? {};
    this.#lastOutcome.set(queryRunner, {
      command,
      rowCount,
      maySkip: command === 'INSERT' && query.includes(' ON CONFLICT '),
    });
  }

  afterTransactionStart({ queryRunner }: OnRunner): void {
    this.#route.began?.(queryRunner);
  }

  /** After an error that the host caught, Postgres answers COMMIT with ROLLBACK, and TypeORM doesn't notice. */
  afterTransactionCommit({ queryRunner }: OnRunner): void {
    this.#route.ended?.(queryRunner, this.#lastOutcome.get(queryRunner)?.command !== 'ROLLBACK');
  }

  afterTransactionRollback({ queryRunner }: OnRunner): void {
    this.#route.ended?.(queryRunner, false);
  }

  /** The row stays, so it is an update of that one column. */
  async #recordDeleteDate(event: RemoveEvent<ObjectLiteral>, byCriteria: unknown): Promise<void> {
    const { queryRunner, metadata, entity, databaseEntity: before } = event;
    const column = metadata.deleteDateColumn;
    if (!column || (!before && this.#touchedNothing(queryRunner, 'UPDATE'))) return;
    const after = entity ?? column.createValueMap(byCriteria);
    await this.#record(queryRunner, { metadata, operation: 'UPDATE', keyed: before, before, after, touched: [column] });
  }

  /** TypeORM tells of a statement even if it matched no row. */
  #touchedNothing(runner: QueryRunner, command: string): boolean {
    const outcome = this.#lastOutcome.get(runner);
    return outcome?.command === command && outcome.rowCount === 0;
  }

  /** TypeORM tells of all the entities of one save at once, and they go on together. */
  async #record(runner: QueryRunner, write: Write): Promise<void> {
    if (!planFor(write.metadata)) return;
    let gathering = this.#gathering.get(runner);
    if (!gathering) {
      const writes: Write[] = [];
      gathering = { writes, sent: Promise.resolve().then(() => this.#send(runner, writes)) };
      this.#gathering.set(runner, gathering);
    }
    gathering.writes.push(write);
    await gathering.sent;
  }

  async #send(runner: QueryRunner, told: Write[]): Promise<void> {
    this.#gathering.delete(runner);
    const { maySkip, rowCount } = this.#lastOutcome.get(runner) ?? {};
    const written = rowCount ?? 0;
    // TypeORM then tells of every row, and gives the new ids to the first ones, whichever were written.
    const isUnsure = maySkip && written < told.length && told.every(({ operation }) => operation === 'INSERT');
    const writes = isUnsure
      ? told
          .slice(0, Math.min(written, 1))
          .map(({ metadata, operation }) => ({ metadata, operation, keyed: undefined }))
      : told;
    const changes = writes.flatMap((write) => changeOf(write, this.#redactor) ?? []);
    await this.#route.send(changes.map(this.#route.messageOf), runner);
  }
}
