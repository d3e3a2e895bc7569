// A JSON document that carries its own signature, such as an export's manifest.
import { hash } from 'node:crypto';
import { canonical } from '@annals/record';
import type { LedgerKey } from './key.ts';
import { openNote, signNote } from './note.ts';
import { Unproven } from './unproven.ts';

const ATTESTED = ['export manifest', 'erasure receipt'] as const;

export type Attested = (typeof ATTESTED)[number];

/** Its first line has spaces, which no origin has, so it can't pass for a checkpoint. */
const statementOf = (kind: Attested, document: object): string =>
  `annals ${kind} v1\n${hash('sha256', canonical(JSON.parse(JSON.stringify(document))))}\n`;

export function attest<Document extends object>(
  kind: Attested,
  document: Document,
  origin: string,
  key: LedgerKey,
): Document & { signature: string } {
  return { ...document, signature: signNote(statementOf(kind, document), origin, key) };
}

/** What kind of document it is, if it is as one of these keys signed it. */
export function openAttestation(signed: { signature: string }, verifierKeys: readonly string[]): Attested {
  const { signature, ...document } = signed;
  const { text } = openNote(signature, verifierKeys);
  const kind = ATTESTED.find((one) => statementOf(one, document) === text);
  if (!kind) throw new Unproven('It has been changed since it was signed');
  return kind;
}
