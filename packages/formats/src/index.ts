export { decompressZstd, type PayloadPointer, unwrapCommand } from './audi/unwrap.ts';
export { isBinaryMode, pickCloudEventHeaders } from './cloudevents/binary-mode.ts';
export { ENTITY_VERBS } from './entity-audited.ts';
export * from './event-id.ts';
export { createRowLabelTest } from './labels.ts';
export { readNative } from './native.ts';
export * from './normalise.ts';
export * from './rules.ts';
export { parseOrReject } from './schema.ts';
