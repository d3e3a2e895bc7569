export * from './alert.ts';
export * from './own-event.ts';
export * from './source-report.ts';
