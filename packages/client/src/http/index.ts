export { ExactNumber } from '@annals/record';
export * from './client.ts';
export type * from './types.ts';
