export * from './file-store.ts';
export * from './names.ts';
export * from './open-file-store.ts';
