export { createOutageConverter } from '../postgres/driver.ts';
export * from './claim.ts';
export * from './outbox.ts';
