import { FACT_NAMES } from '@annals/record';

const UNKNOWN_FACTS = Object.fromEntries(FACT_NAMES.map((name) => [name, null]));

/** Builds a row for the matcher. Facts that aren't given are unknown. */
export const buildRow = (facts = {}, arrival = {}) => ({
  id: '0'.repeat(32),
  facts: { ...UNKNOWN_FACTS, eventId: 'e1', eventType: 'order.updated', occurredAt: 1000, entityCount: 1, ...facts },
  format: 'native',
  channel: 'http',
  address: null,
  geo: null,
  device: null,
  ...arrival,
});
