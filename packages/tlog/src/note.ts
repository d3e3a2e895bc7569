// Signed notes, as c2sp.org/signed-note defines them, with Ed25519.
import { createPublicKey, hash, verify } from 'node:crypto';
import type { LedgerKey } from './key.ts';
import { Unproven } from './unproven.ts';

const ED25519 = Buffer.of(1);
const VERIFIER_KEY = /^([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/;
const SIGNATURE_LINE = /^— ([^\s+]+) ([A-Za-z0-9+/]+={0,2})$/;

const computeKeyId = (name: string, prefixedKey: Buffer): Buffer =>
  hash('sha256', Buffer.concat([Buffer.from(`${name}\n`), prefixedKey]), 'buffer').subarray(0, 4);

const prefixWithAlgorithm = (publicKey: string): Buffer => Buffer.concat([ED25519, Buffer.from(publicKey, 'base64')]);

/** Formats a public key the way auditors get it: `name+id+key`. */
export function verifierKey(name: string, publicKey: string): string {
  return `${name}+${computeKeyId(name, prefixWithAlgorithm(publicKey)).toString('hex')}+${prefixWithAlgorithm(publicKey).toString('base64')}`;
}

export function isVerifierKey(text: string): boolean {
  const [, name = '', , key = ''] = VERIFIER_KEY.exec(text) ?? [];
  return text === verifierKey(name, Buffer.from(key, 'base64').subarray(1).toString('base64'));
}

/** `text` must end in a line break. */
export function signNote(text: string, name: string, key: LedgerKey): string {
  const signature = Buffer.concat([computeKeyId(name, prefixWithAlgorithm(key.publicKey)), key.sign(text)]);
  return `${text}\n— ${name} ${signature.toString('base64')}\n`;
}

/**
 * Returns a note's text and signer, and throws unless one of the keys signed the note. Signatures by other keys, such
 * as a witness's cosignature, are ignored.
 */
export function openNote(note: string, verifierKeys: readonly string[]): { text: string; signer: string } {
  const end = note.lastIndexOf('\n\n') + 1;
  const text = note.slice(0, end);
  const lines = note.slice(end + 1).split('\n');
  if (end === 0 || lines.pop() !== '') throw new Unproven('It is not a signed note');
  const unknownSigners: string[] = [];
  for (const line of lines) {
    const [, signer, encoded = ''] = SIGNATURE_LINE.exec(line) ?? [];
    if (!signer) throw new Unproven('It is not a signed note');
    const signature = Buffer.from(encoded, 'base64');
    const nameAndId = `${signer}+${signature.subarray(0, 4).toString('hex')}`;
    const known = verifierKeys.find((key) => key.startsWith(`${nameAndId}+`));
    if (!known) {
      unknownSigners.push(nameAndId);
      continue;
    }
    const x = Buffer.from(known.slice(nameAndId.length + 1), 'base64').toString('base64url', 1);
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    if (verify(null, Buffer.from(text), key, signature.subarray(4))) return { text, signer };
    throw new Unproven("Its signature doesn't match its text");
  }
  throw new Unproven(`It is signed by ${unknownSigners.join(', ') || 'no one'}, which is not a key of this log`);
}
