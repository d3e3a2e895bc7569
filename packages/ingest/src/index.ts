export * from './decoder.ts';
export * from './http/ingest-route.ts';
export * from './loop/deliver.ts';
export type { Pipeline } from './loop/loop.ts';
export * from './loop/source.ts';
export * from './remote/client.ts';
export * from './remote/routes.ts';
export * from './storage.ts';
export * from './store-messages.ts';
