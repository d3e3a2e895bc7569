import { hash } from 'node:crypto';
import { quoted } from './json/canonical.ts';
import { type AuditRecord, FACT_KINDS, FACT_NAMES } from './record.ts';

// Stored rows carry these hashes. Changing what goes into one would double every redelivered event.

const SORTED_FACTS = FACT_NAMES.toSorted().map((name) => ({
  name,
  label: `,"${name}":`,
  isJson: FACT_KINDS[name] === 'json',
}));

/** The first 16 bytes of a SHA-256, marked as a version 8 UUID, in hex. */
export function hashedId(text: string): string {
  const hex = hash('sha256', text);
  const variant = '89ab'[Number.parseInt(hex.charAt(16), 16) % 4];
  return `${hex.slice(0, 12)}8${hex.slice(13, 16)}${variant}${hex.slice(17, 32)}`;
}

export function rowId(record: AuditRecord, entityId: string | null): string {
  return hashedId(JSON.stringify([record.format, record.facts.tenantId, record.identity, entityId]));
}

/** The id of a record's first row. */
export function firstRowId(record: AuditRecord): string {
  return rowId(record, record.entities[0]?.id ?? null);
}

/** The facts as one canonical JSON object. It leaves `null` out, so that a new fact changes no old fingerprint. */
export function factsText(facts: AuditRecord['facts']): string {
  let members = '';
  for (const { name, label, isJson } of SORTED_FACTS) {
    const value = facts[name];
    if (value === null) continue;
    members += members ? label : label.slice(1);
    members += isJson || typeof value === 'number' ? value : quoted(value);
  }
  return `{${members}}`;
}

/** 64 hex digits. Versions of a row differ in it; deliveries of a version don't. */
export const hashOfFacts = (facts: AuditRecord['facts']): string => hash('sha256', factsText(facts));

/** What the table's key has of that hash. */
export const fingerprintOf = (factsHash: string): string => factsHash.slice(0, 32);

export function toUuid(hex: string): string {
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** The hex digits of a UUID in either letter case, or `null` if the text is none. */
export function fromUuid(text: string): string | null {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text) ? text.replaceAll('-', '').toLowerCase() : null;
}
