import type { OnApplicationShutdown, OnModuleInit } from '@nestjs/common';
import type { ApplicationConfig, HttpAdapterHost, ModulesContainer } from '@nestjs/core';
import { type Database, runnerOf } from '../outbox/database.ts';
import { Capture } from './capture.ts';
import type { Emitter } from './domain-events.ts';
import { expressMiddleware } from './express-middleware.ts';
import { addFastifyHooks } from './fastify-hooks.ts';
import type { CaptureOptions } from './options.ts';
import type { HostRequest } from './request-reader.ts';

/** Unless they are set, `events` and `outbox` are the application's own EventEmitter2 and TypeORM `DataSource`. */
export type AuditModuleOptions<Request = HostRequest> = Partial<CaptureOptions<Request>>;

const isEmitter = (provider: object): provider is Emitter => 'onAny' in provider && 'emitAsync' in provider;
const isDataSource = (provider: object): provider is Database =>
  '@instanceof' in provider && provider['@instanceof'] === Symbol.for('DataSource');

/** Ties capture to the life of a Nest application. */
export class NestCapture implements OnModuleInit, OnApplicationShutdown {
  readonly capture: Capture<HostRequest>;
  readonly #options: AuditModuleOptions;
  readonly #modules: ModulesContainer;
  #found: Database | undefined;

  constructor(
    options: AuditModuleOptions,
    host: HttpAdapterHost,
    modules: ModulesContainer,
    config: ApplicationConfig,
  ) {
    this.#options = options;
    this.#modules = modules;
    const found: Database = (statement, parameters) => runnerOf(this.#dataSource())(statement, parameters);
    const prefix = (): string => `/${config.getGlobalPrefix()}`.replace(/^\/+/, '/').replace(/\/$/, '');
    const capture = new Capture({ ...options, outbox: options.outbox ?? found }, prefix);
    this.capture = capture;
    // An interceptor would miss all that a guard or the body parser refuses, so this goes in before them.
    host.init$.subscribe(() => {
      const adapter = host.httpAdapter;
      if (!adapter) return;
      if (adapter.getType() === 'fastify') addFastifyHooks(adapter.getInstance(), capture as Capture<never>);
      else adapter.use(expressMiddleware(capture as Capture<never>));
      // Nest has no hook between the last request and the closing of pools.
      const close = adapter.close.bind(adapter);
      adapter.close = () => Promise.resolve(close()).finally(() => capture.drain());
    });
  }

  onModuleInit(): void {
    if (this.#options.outbox === undefined) this.#dataSource();
    if (!this.#options.events) for (const emitter of this.#providers(isEmitter)) this.capture.mirror(emitter);
  }

  /** Pools close in `onApplicationShutdown`, in no order that can be relied on. */
  beforeApplicationShutdown(): Promise<void> {
    return this.capture.audit.flush();
  }

  onApplicationShutdown(): Promise<void> {
    return this.capture.close();
  }

  #dataSource(): Database {
    if (this.#found) return this.#found;
    const [only, ...more] = this.#providers(isDataSource);
    if (!only || more.length > 0) {
      throw new Error('AuditModule needs the option outbox, unless the application has exactly one TypeORM DataSource');
    }
    this.#found = only;
    return only;
  }

  /** By their shape, since the host's copy of a library needn't be one that this package can import. */
  #providers<T>(isWanted: (provider: object) => provider is object & T): T[] {
    const instances = this.#modules
      .values()
      .flatMap(({ providers }) => providers.values().map(({ instance }) => instance));
    return [...new Set(instances)]
      .filter((one): one is object => typeof one === 'object' && one !== null)
      .filter(isWanted);
  }
}
