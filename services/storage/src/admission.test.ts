import { createRules, normalise } from '@annals/formats';
import { minutesAgo, times, toBytes } from '@annals/testkit';
import { describe, expect, test, vi } from 'vitest';
import { Admission } from './admission.ts';
import { createRowSet } from './row-set.ts';

const rules = createRules({ keys: { add: [], exempt: [] }, dataSubjectPaths: [], maxPayloadBytes: 65_536 });
const enrichNothing = () => ({ geo: null, device: null });

function buildRecord(fields) {
  const event = { eventId: 'e', eventType: 'order.updated', occurredAt: minutesAgo(1), ...fields };
  const { records, rejection } = normalise('native', { body: toBytes(event) }, rules);
  expect(rejection).toBeNull();
  return records[0];
}

const encode = (records, { enrich = enrichNothing, address = 'a', months = 24 } = {}) =>
  new Admission({ retention: { configured: { months, rules: [] } }, eventNames: {} }, null, enrich).encode({
    channel: 'nats',
    address,
    records,
  });

const readRowHex = ({ content }, index) => {
  const { buffer, start, end } = content.bytesAt(index);
  return buffer.subarray(start, end).toString('hex');
};

describe('encoding a message', () => {
  test('gives the same hashes and bytes eagerly as lazily', () => {
    const record = buildRecord({ payload: { note: 'né' } });
    record.entities = times(3, (index) => ({
      id: `o${index}`,
      subject: null,
      changes: null,
      context: `{"n":${index}}`,
    }));
    const [eager] = encode([record]);
    const lazy = createRowSet(record, eager.occurredAt, eager.arrival, false);
    const listRows = (rowSet) =>
      times(3, (index) => [
        rowSet.content.hashesAt(index).id,
        rowSet.content.hashesAt(index).factsHash,
        readRowHex(rowSet, index),
      ]);
    expect(listRows(eager)).toEqual(listRows(lazy));
    expect(new Set(listRows(eager).flat()).size).toBe(9);
  });

  test("doesn't copy the address into each row, since a batch's size doesn't count it", () => {
    const records = [buildRecord()];
    expect(readRowHex(encode(records, { address: 'a'.repeat(4000) })[0], 0)).toBe(readRowHex(encode(records)[0], 0));
  });

  test('defers all but the first 1,000 rows', () => {
    const enrich = vi.fn(enrichNothing);
    expect(encode(Array(5000).fill(buildRecord()), { enrich })).toHaveLength(5000);
    expect(enrich).toHaveBeenCalledTimes(1000);
  });

  test('defers a record that is in the last month of its retention', () => {
    const now = new Date();
    const record = buildRecord({
      occurredAt: new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 3, 2)).toJSON(),
    });
    expect(encode([record], { months: 3 })[0].record).toBe(record);
    expect(encode([record], { months: 4 })[0].rows).toBe(1);
  });

  test("doesn't throw, and defers a record that it can't encode", () => {
    const record = buildRecord();
    expect(encode([record], { enrich: () => expect.unreachable() })[0].record).toBe(record);
  });
});
