// The parts that need no framework. Each of the others has an entry point of its own.
export * from './context.ts';
export * from './http/index.ts';
export * from './outbox/index.ts';
