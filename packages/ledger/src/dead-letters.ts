// Dead letters are not redacted, so Postgres and its backups hold them encrypted with a key derived from the ledger's.

import type { Message } from '@annals/record';
import {
  type LetterContent,
  type LetterPage,
  type LetterSummary,
  readOpenLetters,
  readPlainLetters,
  replacePlainLetter,
} from '@annals/store';
import { decryptBytes, encryptBytes } from '@annals/tlog';
import type { Ledger, VerifiedState } from './ledger.ts';

const KEY_BYTES = 32;

export interface OpenLetter extends LetterSummary {
  /** It is `null` if no key decrypts it: the ledger's key was lost, or the letter was changed outside Annals. */
  original: Message | null;
  rules: string;
}

/** The current key, followed by every earlier one. A rotation stores the earlier ones, locked with the new ledger key. */
export function deadLetterKeys({ state, key }: VerifiedState): Buffer[] {
  const earlier = key.unwrapKey(state.wrappedDeadLetterKeys ?? '') ?? Buffer.alloc(0);
  const keys = [key.deadLetters];
  for (let at = 0; at < earlier.length; at += KEY_BYTES) keys.push(earlier.subarray(at, at + KEY_BYTES));
  return keys;
}

export function encryptMessage({ key }: VerifiedState, { body, ...envelope }: Message): LetterContent {
  return {
    raw: encryptBytes(key.deadLetters, body),
    envelope: encryptBytes(key.deadLetters, Buffer.from(JSON.stringify(envelope))).toString('base64'),
  };
}

const plainMessage = ({ raw, envelope }: LetterContent): Message => ({ ...JSON.parse(envelope), body: raw });

function decryptMessage(keys: readonly Buffer[], content: LetterContent): Message | null {
  for (const key of keys) {
    const envelope = decryptBytes(key, Buffer.from(content.envelope, 'base64'));
    const raw = envelope && decryptBytes(key, content.raw);
    if (raw) return plainMessage({ raw, envelope: envelope.toString() });
  }
  return null;
}

/** The oldest open letters that match, with their messages. There may be more even if the page isn't full. */
export async function decryptOpenLetters(ledger: Ledger, page: Omit<LetterPage, 'order'>): Promise<OpenLetter[]> {
  const letters = await readOpenLetters(ledger.stores.postgres, page);
  if (letters.length === 0) return [];
  // The keys are read after the letters, so that they include the key of a rotation that has just happened.
  const keys = deadLetterKeys(await ledger.current());
  return letters.map(({ raw, envelope, isEncrypted, ...summary }) => ({
    ...summary,
    original: isEncrypted ? decryptMessage(keys, { raw, envelope }) : plainMessage({ raw, envelope }),
  }));
}

/** Encrypts the letters that format 1 stored as they came. Any number of processes may do this at once. */
export async function encryptPlainLetters(ledger: Ledger, signal?: AbortSignal): Promise<void> {
  const { postgres } = ledger.stores;
  while (!signal?.aborted) {
    const letters = await readPlainLetters(postgres);
    if (letters.length === 0) return;
    const footing = await ledger.current();
    await postgres.transaction(async (sql) => {
      for (const letter of letters)
        await replacePlainLetter(sql, letter.id, encryptMessage(footing, plainMessage(letter)));
    });
  }
}
