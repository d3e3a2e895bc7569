export * from './client.ts';
export * from './routes.ts';
export * from './storage.ts';
