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
import { createOutboxRules, type OutboxOptions } from '../outbox/repository.ts';
import { findAuditPlan } from './auditable.ts';
import { createKafkaTransport, type KafkaTransportOptions } from './kafka-transport.ts';
import { createOutboxTransport } from './outbox-transport.ts';
import { buildRowChange, type EntityWrite } from './row-change.ts';
import type { ChangeTransport } from './transport.ts';

/**
 * The options of `AuditSubscriber.attach`. By default, each change is written to the outbox in the transaction that
 * makes the change. With `kafka`, it is published after that transaction commits. `topic`, `onError` and `timeoutMs`
 * apply only to Kafka.
 */
export type AuditSubscriberOptions = OutboxOptions & Partial<KafkaTransportOptions>;

interface TransactionEvent {
  queryRunner: QueryRunner;
}

/** The result of a statement, as `pg` reports it. */
interface StatementResult {
  command?: string;
  rowCount?: number | null;
  /** Whether the statement is an insert with `ON CONFLICT`, which may have skipped some of its rows. */
  maySkip?: boolean;
}

/**
 * A TypeORM subscriber that records the changes to every `@Auditable()` entity. Create it with `attach`. Of its
 * methods, only `flush` is for your code: TypeORM calls the others.
 *
 * @example
 * AuditSubscriber.attach(await dataSource.initialize(), { producer: 'school' });
 */
export class AuditSubscriber implements EntitySubscriberInterface<ObjectLiteral> {
  readonly #transport: ChangeTransport;
  readonly #redactor: Redactor;
  readonly #lastResult = new WeakMap<QueryRunner, StatementResult>();
  readonly #batches = new WeakMap<QueryRunner, { writes: EntityWrite[]; sent: Promise<void> }>();

  /**
   * Starts recording the changes that are made through this data source. Call it once, after `dataSource.initialize()`,
   * because initialising replaces the data source's subscribers.
   */
  static attach(dataSource: DataSource, options: AuditSubscriberOptions = {}): AuditSubscriber {
    if (!dataSource.isInitialized) throw new Error('AuditSubscriber.attach needs a DataSource that is initialised');
    if (dataSource.subscribers.some((subscriber) => subscriber instanceof AuditSubscriber)) {
      throw new Error('This DataSource has an AuditSubscriber already, and a second would double each row');
    }
    for (const metadata of dataSource.entityMetadatas) findAuditPlan(metadata);
    const subscriber = new AuditSubscriber(options);
    dataSource.subscribers.push(subscriber);
    return subscriber;
  }

  private constructor({ kafka, ...options }: AuditSubscriberOptions) {
    this.#transport = kafka ? createKafkaTransport({ ...options, kafka }) : createOutboxTransport(options);
    this.#redactor = createOutboxRules(options).redactor;
  }

  /**
   * Resolves once every committed change has reached Kafka or been reported to `onError`. Await it before you
   * disconnect the producer. With the outbox, there is nothing to wait for.
   */
  async flush(): Promise<void> {
    await this.#transport.flush?.();
  }

  afterInsert({ queryRunner, metadata, entity }: InsertEvent<ObjectLiteral>): Promise<void> {
    return this.#record(queryRunner, { metadata, operation: 'INSERT', keySource: entity, after: entity });
  }

  async afterUpdate(event: UpdateEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entity: after, databaseEntity: before } = event;
    if (!before && after && this.#touchedNothing(queryRunner, 'UPDATE')) return;
    const touched = before && [
      ...event.updatedColumns,
      ...event.updatedRelations.flatMap((relation) => relation.joinColumns),
    ];
    // If no column is named, the row was moved through its parent's list, and TypeORM doesn't say to which parent.
    const values = touched?.length === 0 ? {} : { before, after, touched };
    await this.#record(queryRunner, { metadata, operation: 'UPDATE', keySource: before, ...values });
  }

  async afterRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    const { queryRunner, metadata, entityId, entity: callerCopy, databaseEntity: before } = event;
    const keySource = before ?? (entityId === undefined ? undefined : metadata.ensureEntityIdMap(entityId));
    if (!keySource && this.#touchedNothing(queryRunner, 'DELETE')) return;
    await this.#record(queryRunner, { metadata, operation: 'DELETE', keySource, before, callerCopy });
  }

  afterSoftRemove(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, () => 'now()');
  }

  afterRecover(event: RemoveEvent<ObjectLiteral>): Promise<void> {
    return this.#recordDeleteDate(event, null);
  }

  afterQuery({ queryRunner, query, rawResults }: AfterQueryEvent): void {
    const { command, rowCount }: StatementResult = rawResults ?? {};
    this.#lastResult.set(queryRunner, {
      command,
      rowCount,
      maySkip: command === 'INSERT' && query.includes(' ON CONFLICT '),
    });
  }

  afterTransactionStart({ queryRunner }: TransactionEvent): void {
    this.#transport.onTransactionStart?.(queryRunner);
  }

  /**
   * If the application caught an error inside the transaction, Postgres answers COMMIT with ROLLBACK, and TypeORM
   * doesn't notice.
   */
  afterTransactionCommit({ queryRunner }: TransactionEvent): void {
    this.#transport.onTransactionEnd?.(queryRunner, this.#lastResult.get(queryRunner)?.command !== 'ROLLBACK');
  }

  afterTransactionRollback({ queryRunner }: TransactionEvent): void {
    this.#transport.onTransactionEnd?.(queryRunner, false);
  }

  /**
   * Records a soft removal or a recovery. The row stays in its table, so this is an update of the delete date alone.
   */
  async #recordDeleteDate(event: RemoveEvent<ObjectLiteral>, valueIfByCriteria: unknown): Promise<void> {
    const { queryRunner, metadata, entity, databaseEntity: before } = event;
    const column = metadata.deleteDateColumn;
    if (!column || (!before && this.#touchedNothing(queryRunner, 'UPDATE'))) return;
    const after = entity ?? column.createValueMap(valueIfByCriteria);
    await this.#record(queryRunner, {
      metadata,
      operation: 'UPDATE',
      keySource: before,
      before,
      after,
      touched: [column],
    });
  }

  /** TypeORM calls its subscribers even for a statement that matched no row. */
  #touchedNothing(runner: QueryRunner, command: string): boolean {
    const result = this.#lastResult.get(runner);
    return result?.command === command && result.rowCount === 0;
  }

  /** TypeORM reports all the entities of one save in the same tick, so they are collected and sent as one batch. */
  async #record(runner: QueryRunner, write: EntityWrite): Promise<void> {
    if (!findAuditPlan(write.metadata)) return;
    let batch = this.#batches.get(runner);
    if (!batch) {
      const writes: EntityWrite[] = [];
      batch = { writes, sent: Promise.resolve().then(() => this.#send(runner, writes)) };
      this.#batches.set(runner, batch);
    }
    batch.writes.push(write);
    await batch.sent;
  }

  async #send(runner: QueryRunner, reported: EntityWrite[]): Promise<void> {
    this.#batches.delete(runner);
    const { maySkip, rowCount } = this.#lastResult.get(runner) ?? {};
    const written = rowCount ?? 0;
    // If an insert skipped rows on a conflict, TypeORM still reports every row, and gives the new ids to the first
    // rows, whichever were written. So we record one change with an unknown id, or none if nothing was written.
    const isUnsure = maySkip && written < reported.length && reported.every(({ operation }) => operation === 'INSERT');
    const writes = isUnsure
      ? reported
          .slice(0, Math.min(written, 1))
          .map(({ metadata, operation }) => ({ metadata, operation, keySource: undefined }))
      : reported;
    const changes = writes.flatMap((write) => buildRowChange(write, this.#redactor) ?? []);
    await this.#transport.send(changes.map(this.#transport.buildMessage), runner);
  }
}
