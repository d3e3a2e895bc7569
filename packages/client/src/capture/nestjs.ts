import type { DynamicModule, FactoryProvider, ModuleMetadata, NestInterceptor } from '@nestjs/common';
import { APP_INTERCEPTOR, ApplicationConfig, HttpAdapterHost, ModulesContainer } from '@nestjs/core';
import { AuditOutboxRepository } from '../outbox/repository.ts';
import { Audit } from './capture.ts';
import { type AuditModuleOptions, NestCapture } from './nest-capture.ts';
import type { HostRequest } from './request-reader.ts';

export { DEFAULT_CHANNELS, IGNORED_EVENTS, IGNORED_PATHS, type OriginChannel } from './options.ts';
export { Audit, type AuditModuleOptions, AuditOutboxRepository };

/** The options of `AuditModule.forRootAsync`. `useFactory` gets the providers in `inject`, and returns the options. */
export interface AuditModuleAsyncOptions<Request = HostRequest>
  extends Pick<ModuleMetadata, 'imports'>,
    Pick<FactoryProvider<AuditModuleOptions<Request>>, 'inject' | 'useFactory'> {}

const OPTIONS = Symbol('AuditModuleOptions');

/**
 * A guard may continue from the callback of a shared pool, which runs in another request's context. The interceptor
 * enters this request's context again before the handler runs.
 */
function createInterceptor({ capture }: NestCapture): NestInterceptor {
  return {
    intercept(context, next) {
      const tracked =
        context.getType() === 'http' ? capture.findRequest(context.switchToHttp().getRequest()) : undefined;
      return tracked ? tracked.runHandler(() => next.handle()) : next.handle();
    },
  };
}

/**
 * A global NestJS module that gives each request an audit context, and writes each domain event to the outbox. A POST,
 * PUT, PATCH or DELETE that emits no event gets one row of its own, such as `http.patch`.
 *
 * The module works on Express and on Fastify. It provides `Audit`, which you can also inject as
 * `AuditOutboxRepository`.
 */
// biome-ignore lint/complexity/noStaticOnlyClass: Nest knows a module by its class.
export class AuditModule {
  /** Configures the module with options that are known when it is imported. */
  static forRoot<Request = HostRequest>(options: AuditModuleOptions<Request> = {}): DynamicModule {
    return AuditModule.forRootAsync({ useFactory: () => options });
  }

  /** Configures the module with options that come from other providers. */
  static forRootAsync<Request = HostRequest>({ imports, ...factory }: AuditModuleAsyncOptions<Request>): DynamicModule {
    return {
      module: AuditModule,
      global: true,
      imports,
      providers: [
        { provide: OPTIONS, ...factory },
        {
          provide: NestCapture,
          inject: [OPTIONS, HttpAdapterHost, ModulesContainer, ApplicationConfig],
          useFactory: (...dependencies: ConstructorParameters<typeof NestCapture>) => new NestCapture(...dependencies),
        },
        { provide: Audit, inject: [NestCapture], useFactory: ({ capture }: NestCapture) => capture.audit },
        { provide: AuditOutboxRepository, useExisting: Audit },
        { provide: APP_INTERCEPTOR, inject: [NestCapture], useFactory: createInterceptor },
      ],
      exports: [Audit, AuditOutboxRepository],
    };
  }
}
