import type { OnApplicationShutdown, OnModuleInit } from '@nestjs/common';
import type { ApplicationConfig, HttpAdapterHost, ModulesContainer } from '@nestjs/core';
import { type Database, toStatementRunner } from '../outbox/database.ts';
import { Capture } from './capture.ts';
import type { Emitter } from './domain-events.ts';
import { expressMiddleware } from './express-middleware.ts';
import { addFastifyHooks } from './fastify-hooks.ts';
import type { CaptureOptions } from './options.ts';
import type { HostRequest } from './request-reader.ts';

/**
 * The options of `AuditModule`. By default, `events` is the application's own EventEmitter2, and `outbox` is its only
 * TypeORM `DataSource`.
 */
export type AuditModuleOptions<Request = HostRequest> = Partial<CaptureOptions<Request>>;

const isEmitter = (provider: object): provider is Emitter => 'onAny' in provider && 'emitAsync' in provider;
const isDataSource = (provider: object): provider is Database =>
  '@instanceof' in provider && provider['@instanceof'] === Symbol.for('DataSource');

/** Starts and stops capture together with a Nest application. */
export class NestCapture implements OnModuleInit, OnApplicationShutdown {
  readonly capture: Capture<HostRequest>;
  readonly #options: AuditModuleOptions;
  readonly #modules: ModulesContainer;
  #cachedDataSource: Database | undefined;

  constructor(
    options: AuditModuleOptions,
    host: HttpAdapterHost,
    modules: ModulesContainer,
    config: ApplicationConfig,
  ) {
    this.#options = options;
    this.#modules = modules;
    const lazyDataSource: Database = (statement, parameters) =>
      toStatementRunner(this.#findDataSource())(statement, parameters);
    const prefix = (): string => `/${config.getGlobalPrefix()}`.replace(/^\/+/, '/').replace(/\/$/, '');
    const capture = new Capture({ ...options, outbox: options.outbox ?? lazyDataSource }, prefix);
    this.capture = capture;
    // An interceptor would miss every request that a guard or the body parser refuses. So capture is installed on the
    // HTTP adapter, ahead of both.
    host.init$.subscribe(() => {
      const adapter = host.httpAdapter;
      if (!adapter) return;
      if (adapter.getType() === 'fastify') addFastifyHooks(adapter.getInstance(), capture as Capture<never>);
      else adapter.use(expressMiddleware(capture as Capture<never>));
      // Nest has no hook that runs after the last request and before the pools close, so we wrap the adapter's `close`.
      const close = adapter.close.bind(adapter);
      adapter.close = () => Promise.resolve(close()).finally(() => capture.drain());
    });
  }

  onModuleInit(): void {
    if (this.#options.outbox === undefined) this.#findDataSource();
    if (!this.#options.events) for (const emitter of this.#findProviders(isEmitter)) this.capture.mirror(emitter);
  }

  /** Flushes early, because pools close in `onApplicationShutdown`, and the order of those hooks can't be relied on. */
  beforeApplicationShutdown(): Promise<void> {
    return this.capture.audit.flush();
  }

  onApplicationShutdown(): Promise<void> {
    return this.capture.close();
  }

  #findDataSource(): Database {
    if (this.#cachedDataSource) return this.#cachedDataSource;
    const [only, ...more] = this.#findProviders(isDataSource);
    if (!only || more.length > 0) {
      throw new Error('AuditModule needs the option outbox, unless the application has exactly one TypeORM DataSource');
    }
    this.#cachedDataSource = only;
    return only;
  }

  /**
   * Finds providers by their shape and not with `instanceof`, because this package may be unable to import the
   * application's copy of a library.
   */
  #findProviders<T>(isWanted: (provider: object) => provider is object & T): T[] {
    const instances = this.#modules
      .values()
      .flatMap(({ providers }) => providers.values().map(({ instance }) => instance));
    return [...new Set(instances)]
      .filter((instance): instance is object => typeof instance === 'object' && instance !== null)
      .filter(isWanted);
  }
}
