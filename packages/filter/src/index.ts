export * from './filters.ts';
export * from './matcher.ts';
export * from './mentions.ts';
export * from './parse.ts';
export * from './period.ts';
export * from './person.ts';
export * from './words.ts';
