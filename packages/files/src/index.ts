export * from './files.ts';
export * from './names.ts';
