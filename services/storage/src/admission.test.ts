import { createRules, normalise } from '@annals/formats';
import { bytesOf, minutesAgo, times } from '@annals/testkit';
import { describe, expect, test, vi } from 'vitest';
import { Admission } from './admission.ts';
import { entryOf } from './entry.ts';

const rules = createRules({ keys: { add: [], exempt: [] }, dataSubjectPaths: [], maxPayloadBytes: 65_536 });
const unknown = () => ({ geo: null, device: null });

function recordOf(fields) {
  const event = { eventId: 'e', eventType: 'order.updated', occurredAt: minutesAgo(1), ...fields };
  const { records, rejection } = normalise('native', { body: bytesOf(event) }, rules);
  expect(rejection).toBeNull();
  return records[0];
}

const encode = (records, { enrich = unknown, address = 'a', months = 24 } = {}) =>
  new Admission({ retention: { configured: { months, rules: [] } }, eventNames: {} }, null, enrich).encode({
    channel: 'nats',
    address,
    records,
  });

const bytesAt = ({ content }, index) => {
  const { buffer, start, end } = content.bytesAt(index);
  return buffer.subarray(start, end).toString('hex');
};

describe('packing a delivery', () => {
  test('gives the hashes and bytes that its rows would have had unpacked', () => {
    const record = recordOf({ payload: { note: 'né' } });
    record.entities = times(3, (at) => ({ id: `o${at}`, subject: null, changes: null, context: `{"n":${at}}` }));
    const [packed] = encode([record]);
    const loose = entryOf(record, packed.occurredAt, packed.receipt, false);
    const rowsOf = (entry) =>
      times(3, (at) => [entry.content.hashesAt(at).id, entry.content.hashesAt(at).factsHash, bytesAt(entry, at)]);
    expect(rowsOf(packed)).toEqual(rowsOf(loose));
    expect(new Set(rowsOf(packed).flat()).size).toBe(9);
  });

  test("holds no copy of the address for each row, which a batch's weight doesn't count", () => {
    const records = [recordOf()];
    expect(bytesAt(encode(records, { address: 'a'.repeat(4000) })[0], 0)).toBe(bytesAt(encode(records)[0], 0));
  });

  test('leaves all but 1,000 rows for later turns', () => {
    const enrich = vi.fn(unknown);
    expect(encode(Array(5000).fill(recordOf()), { enrich })).toHaveLength(5000);
    expect(enrich).toHaveBeenCalledTimes(1000);
  });

  test('leaves a record in its last month to be judged when it is stored', () => {
    const now = new Date();
    const record = recordOf({
      occurredAt: new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 3, 2)).toJSON(),
    });
    expect(encode([record], { months: 3 })[0].record).toBe(record);
    expect(encode([record], { months: 4 })[0].rows).toBe(1);
  });

  test("doesn't throw, and keeps a record that it can't encode", () => {
    const record = recordOf();
    expect(encode([record], { enrich: () => expect.unreachable() })[0].record).toBe(record);
  });
});
