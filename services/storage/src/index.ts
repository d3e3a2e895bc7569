export * from './local-storage.ts';
