export { isBinaryMode } from './cloudevents/binary-mode.ts';
export * from './normalise.ts';
export * from './rules.ts';
