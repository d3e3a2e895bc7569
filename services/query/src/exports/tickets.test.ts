import { LedgerKey } from '@annals/tlog';
import { expect, test } from 'vitest';
import { exportOfTicket, ticketFor } from './tickets.ts';

const [key, other] = ['a', 'b'].map((digit) => new LedgerKey(digit.repeat(64)));
const now = Date.now();
const { ticket, expiresAt } = ticketFor(key, 'export-1', now);

test('a ticket names its export for a minute, also after the key has been rotated', () => {
  expect(expiresAt.getTime()).toBe(now + 60_000);
  expect(exportOfTicket([other, key], ticket, now + 59_999)).toBe('export-1');
  expect(exportOfTicket([key], ticket, now + 60_000)).toBeNull();
});

test("another log's ticket, a changed one and junk name nothing", () => {
  expect(exportOfTicket([other], ticket, now)).toBeNull();
  for (const junk of [(ticket[0] === 'A' ? 'B' : 'A') + ticket.slice(1), ticket.slice(0, -4), 'x', ''])
    expect(exportOfTicket([key], junk, now)).toBeNull();
});
