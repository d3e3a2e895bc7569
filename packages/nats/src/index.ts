export * from './connect.ts';
export * from './jetstream.ts';
export * from './publisher.ts';
export * from './streams.ts';
