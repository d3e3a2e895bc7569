// What a download link carries: an export's id and a deadline, which only a holder of the ledger's key can write.
import { decrypt, encrypt, type LedgerKey } from '@annals/tlog';

export const LINK_SECONDS = 60;

export function ticketFor(key: LedgerKey, id: string, now: number): { ticket: string; expiresAt: Date } {
  const deadline = now + LINK_SECONDS * 1000;
  const sealed = encrypt(key.linking, Buffer.from(`${id} ${deadline}`));
  return { ticket: Buffer.from(sealed, 'base64').toString('base64url'), expiresAt: new Date(deadline) };
}

export function exportOfTicket(keys: readonly LedgerKey[], ticket: string, now: number): string | null {
  const [id = null, deadline] = keys.flatMap((key) => decrypt(key.linking, ticket)?.toString().split(' ') ?? []);
  return now < Number(deadline) ? id : null;
}
