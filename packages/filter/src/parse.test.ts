import { parseFields } from '@annals/runtime';
import { expect, test } from 'vitest';
import { buildFilters, filterParameters, parseExportFilters } from './parse.ts';

const parse = (parameters) => buildFilters(parseFields(parameters, filterParameters));

test('each value is converted to the form in which it is stored', () => {
  expect(parse({ actorId: '007', method: 'patch', ip: '2001:DB8:0::1', country: 'se', statusCode: '403' })).toEqual({
    actorId: ['007'],
    method: ['patch', 'PATCH'],
    ip: ['2001:db8::1'],
    country: ['SE'],
    statusCode: [403],
  });
});

test('dateFrom and dateTo mean from and to, and a bare end date includes its day', () => {
  expect(parse({ dateFrom: '2026-03-01', dateTo: '2026-03-31' })).toEqual({
    from: Date.UTC(2026, 2, 1),
    to: Date.UTC(2026, 3, 1),
  });
});

test.each([
  [{ actorId: '' }, 'actorId'],
  [{ action: 'view' }, 'action'],
  [{ statusCode: '99' }, 'statusCode'],
  [{ ip: '10.0.0' }, 'must be an IP address'],
  [{ q: '...' }, 'must hold a word'],
  [{ q: Array(11).fill('a') }, '10 times at most'],
  [{ from: '2026-03-01', dateFrom: '2026-03-02' }, 'give only one'],
  [{ from: '2026-03-05', to: '2026-03-01' }, 'ends before it begins'],
])('%j is refused', (parameters, message) => {
  expect(() => parse(parameters)).toThrow(message);
});

test("an export's stored filters leave out the export's own request", () => {
  expect(parseExportFilters({ id: 'x1', filters: '{"actorId":"ada"}' })).toEqual({
    actorId: ['ada'],
    exceptExport: 'x1',
  });
});
