import { FACT_KINDS, FACT_NAMES, toUuid } from '@annals/record';
import type { Version } from '@annals/store';

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** A row as readers get it. Its JSON fields are spliced in as they were stored, so that no number is rounded. */
export function rowJson({ id, facts, receivedAt, channel, address }: Version, revisionCount: number): string {
  const members = FACT_NAMES.map((name) => {
    const value = name === 'occurredAt' ? iso(facts.occurredAt) : facts[name];
    return `"${name}":${FACT_KINDS[name] === 'json' ? value : JSON.stringify(value)}`;
  });
  const receipt = { receivedAt: iso(receivedAt), channel, address, revisionCount, geo: null, device: null };
  return `{"id":"${toUuid(id)}",${members.join(',')},${JSON.stringify(receipt).slice(1)}`;
}
