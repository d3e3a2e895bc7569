import { LedgerKey } from '@annals/tlog';
import { expect, test } from 'vitest';
import { issueTicket, readTicket } from './tickets.ts';

const [key, other] = ['a', 'b'].map((digit) => new LedgerKey(digit.repeat(64)));
const now = Date.now();
const { ticket, expiresAt } = issueTicket(key, 'export-1', now);

test('a ticket is valid for a minute, even after the key has been rotated', () => {
  expect(expiresAt.getTime()).toBe(now + 60_000);
  expect(readTicket([other, key], ticket, now + 59_999)).toBe('export-1');
  expect(readTicket([key], ticket, now + 60_000)).toBeNull();
});

test('a ticket is refused if it is from another log, altered or malformed', () => {
  expect(readTicket([other], ticket, now)).toBeNull();
  for (const junk of [(ticket[0] === 'A' ? 'B' : 'A') + ticket.slice(1), ticket.slice(0, -4), 'x', ''])
    expect(readTicket([key], junk, now)).toBeNull();
});
