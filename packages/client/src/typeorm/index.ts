export { Auditable, type AuditableOptions } from './auditable.ts';
export { AuditSubscriber, type AuditSubscriberOptions } from './subscriber.ts';
