import type { DynamicModule, FactoryProvider, ModuleMetadata, NestInterceptor } from '@nestjs/common';
import { APP_INTERCEPTOR, ApplicationConfig, HttpAdapterHost, ModulesContainer } from '@nestjs/core';
import { AuditOutboxRepository } from '../outbox/repository.ts';
import { Audit } from './capture.ts';
import { type AuditModuleOptions, NestCapture } from './nest-capture.ts';
import type { HostRequest } from './request-reader.ts';

export { DEFAULT_CHANNELS, IGNORED_EVENTS, IGNORED_PATHS, type OriginChannel } from './options.ts';
export { Audit, type AuditModuleOptions, AuditOutboxRepository };

export interface AuditModuleAsyncOptions<Request = HostRequest>
  extends Pick<ModuleMetadata, 'imports'>,
    Pick<FactoryProvider<AuditModuleOptions<Request>>, 'inject' | 'useFactory'> {}

const OPTIONS = Symbol('AuditModuleOptions');

/** A guard that goes on from a shared pool's callback is in another request's context, so it is entered again. */
function interceptorOf({ capture }: NestCapture): NestInterceptor {
  return {
    intercept(context, next) {
      const visit = context.getType() === 'http' ? capture.visitOf(context.switchToHttp().getRequest()) : undefined;
      return visit ? visit.runHandler(() => next.handle()) : next.handle();
    },
  };
}

/** What `fastifyAudit` does, for a Nest application on Express or Fastify. */
// biome-ignore lint/complexity/noStaticOnlyClass: Nest knows a module by its class.
export class AuditModule {
  static forRoot<Request = HostRequest>(options: AuditModuleOptions<Request> = {}): DynamicModule {
    return AuditModule.forRootAsync({ useFactory: () => options });
  }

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
          useFactory: (...needs: ConstructorParameters<typeof NestCapture>) => new NestCapture(...needs),
        },
        { provide: Audit, inject: [NestCapture], useFactory: ({ capture }: NestCapture) => capture.audit },
        { provide: AuditOutboxRepository, useExisting: Audit },
        { provide: APP_INTERCEPTOR, inject: [NestCapture], useFactory: interceptorOf },
      ],
      exports: [Audit, AuditOutboxRepository],
    };
  }
}
