export * from './file-store.ts';
export * from './names.ts';
