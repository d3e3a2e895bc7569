export * from './alert.ts';
export * from './own-event.ts';
