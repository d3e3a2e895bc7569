export { type Pointer, unpack } from './audi/unwrap.ts';
export { isBinaryMode } from './cloudevents/binary-mode.ts';
export * from './event-id.ts';
export * from './normalise.ts';
export * from './rules.ts';
