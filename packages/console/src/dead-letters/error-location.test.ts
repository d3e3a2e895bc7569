import { expect, test } from 'vitest';
import { formatMessage, locateError } from './error-location.ts';

test.each([
  ['invalid_message', 'payload.entities[1].id must be a string', '{"payload":{"entities":[{"id":"1"},{"id":2}]}}', '2'],
  ['invalid_message', '[1].time must be a time', '[{"time":1},{"time":"soon"}]', '"soon"'],
  ['invalid_message', 'eventType is required', '{"eventId":1}', undefined],
  ['time_out_of_range', 'occurredAt is more than 24 hours ahead', '{"data":{"timestamp":"2126"}}', '"2126"'],
  ['not_json', 'The message is not valid JSON', '{"score":NaN}', 'NaN'],
  ['too_large', 'The message is nested deeper than 64 levels', '['.repeat(100_000), undefined],
])('%s: "%s" points at its part of the message', (reason, message, sent, part) => {
  const deadLetter = { reason, message, format: 'entity-audited' };
  const text = formatMessage(sent, deadLetter);
  const location = locateError(text, deadLetter);
  expect(location ? text.slice(...location) : undefined).toBe(part);
});

test('formatting a message changes no value', () => {
  const sent = String.raw`{"n":12345678901234567890123,"f":1.50,"s":"\u00e9\n","n":2}`;
  expect(formatMessage(sent, { reason: 'invalid_message' }).replace(/\s/g, '')).toBe(sent);
});
