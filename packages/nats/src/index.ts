// What Annals needs both to read from NATS (services/ingestor-nats) and to publish its own events there.
export * from './connect.ts';
export * from './errors.ts';
export * from './jetstream.ts';
export * from './publisher.ts';
export * from './streams.ts';
