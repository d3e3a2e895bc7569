export { keepDeadLettersEncrypted } from './encrypting.ts';
export * from './enrichment/enrich.ts';
export * from './local-storage.ts';
export * from './sealing.ts';
