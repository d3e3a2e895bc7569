// The root exports the parts that need no framework. Every other part has only its own entry point.
export * from './context.ts';
export * from './http/index.ts';
export * from './outbox/index.ts';
