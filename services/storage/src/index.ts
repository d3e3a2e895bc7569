export * from './enrichment/enrich.ts';
export * from './local-storage.ts';
