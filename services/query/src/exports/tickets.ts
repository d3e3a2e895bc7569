// A ticket is the secret part of a download link. It holds an export's id and a deadline, encrypted so that only a
// holder of the ledger's key can issue one.
import { decrypt, encrypt, type LedgerKey } from '@annals/tlog';

export const LINK_SECONDS = 60;

export function issueTicket(key: LedgerKey, id: string, now: number): { ticket: string; expiresAt: Date } {
  const deadline = now + LINK_SECONDS * 1000;
  const encrypted = encrypt(key.linking, Buffer.from(`${id} ${deadline}`));
  return { ticket: Buffer.from(encrypted, 'base64').toString('base64url'), expiresAt: new Date(deadline) };
}

/** Returns the id of the ticket's export, or `null` if the ticket has expired or none of the keys can decrypt it. */
export function readTicket(keys: readonly LedgerKey[], ticket: string, now: number): string | null {
  const [id = null, deadline] = keys.flatMap((key) => decrypt(key.linking, ticket)?.toString().split(' ') ?? []);
  return now < Number(deadline) ? id : null;
}
