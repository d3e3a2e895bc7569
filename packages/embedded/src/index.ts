export * from './clickhouse.ts';
export * from './data-folder.ts';
export * from './free-port.ts';
export { lockWithin } from './lock.ts';
export type { SupervisedProcess } from './supervisor.ts';
