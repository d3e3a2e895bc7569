export * from './connect.ts';
export * from './publisher.ts';
