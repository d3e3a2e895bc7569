export { Rejected } from '@annals/record';
export { v7 as newAuditEventId } from 'uuid';
export * from './contract.ts';
export type { HandlerSpy, SpyResult } from './handler-spy.ts';
export * from './publisher.ts';
