export * from './connect.ts';
export * from './publisher.ts';
export * from './streams.ts';
