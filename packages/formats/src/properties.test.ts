import { FORMATS } from '@annals/record';
import { audi, cloudEvent, entityAudited, native, USER } from '@annals/testkit/messages';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refusalOf, rowsOf } from './rows.fixture.ts';

const SECRET = 'planted-7f3a9c';

/** A valid message with this object, and a URL, in every place of its format that is free in form. */
const CARRYING = {
  cloudevents: (free) => cloudEvent({ data: free, extension: free }),
  'entity-audited': (free) => ({ metadata: free, data: entityAudited({ oldValues: free, newValues: free }) }),
  audi: (free, url = '/') =>
    audi({
      details: free,
      initiator: { type: 'USER', uuid: USER, metadata: { web: { url } } },
      entities: [{ id: 'a', context: free, changes: [{ field: 'f', new: JSON.stringify(free) }] }, { id: 'b' }],
    }),
  native: (free, path = '/') =>
    native({
      path,
      payload: free,
      context: free,
      metadata: free,
      extra: free,
      entities: [{ id: 1, changes: { to: free } }],
    }),
};

const key = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.constantFrom('__proto__', 'id', 'name', 'previousX', 'key'),
);
const value = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });
const freeForm = fc.array(fc.tuple(key, value), { maxLength: 5 }).map(Object.fromEntries);

function* placesIn(holder) {
  for (const [name, inner] of Object.entries(holder)) {
    yield [holder, name];
    if (inner && typeof inner === 'object') yield* placesIn(inner);
  }
}

const reversed = (_, inner) =>
  inner && typeof inner === 'object' && !Array.isArray(inner)
    ? Object.fromEntries(Object.entries(inner).reverse())
    : inner;

/** Ways in which a secret turns up. */
const secret = fc.letrec((tie) => ({
  bare: fc
    .constantFrom('password', 'apiKey', 'x-auth-token', 'CLIENT_SECRET', 'cardPin', 'cardNumber')
    .chain((name) =>
      fc.constantFrom(
        { [name]: SECRET },
        { [name]: { id: SECRET, name: SECRET } },
        { [`previous${name[0].toUpperCase()}${name.slice(1)}`]: SECRET },
        { key: name, previousValue: SECRET, value: SECRET },
        { field: name, old: SECRET, new: [SECRET] },
      ),
    ),
  buried: fc.oneof(
    { maxDepth: 5 },
    tie('bare'),
    tie('buried').map((inner) => ({ list: [1, inner] })),
    tie('buried').map((inner) => ({ body: JSON.stringify(inner) })),
    tie('buried').map((inner) => ({ previousState: inner, name: JSON.stringify(inner) })),
  ),
})).buried;

describe.each(FORMATS)('%s', (format) => {
  const expectNoBug = (body, envelope) => {
    expect(refusalOf(format, body, envelope) ?? '').not.toContain('internal_error');
  };

  test('throws on no bytes', async () => {
    const valid = Buffer.from(JSON.stringify(CARRYING[format]({ a: [1.5e300, 'é\u0000'] })));
    const damaged = fc
      .tuple(fc.nat(valid.length), fc.nat(3), fc.uint8Array({ maxLength: 3 }))
      .map(([at, lost, added]) => Buffer.concat([valid.subarray(0, at), added, valid.subarray(at + lost)]));
    const headers = fc.option(fc.record({ 'ce-specversion': fc.constant('1.0'), 'ce-id': fc.string() }), {
      nil: undefined,
    });
    await fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), fc.json(), damaged), headers, (body, some) =>
        expectNoBug(body, { headers: some }),
      ),
      { seed: 2, numRuns: 1500 },
    );
  });

  test('throws on no value in any field', async () => {
    await fc.assert(
      fc.property(fc.nat(), value, (at, wrong) => {
        const message = CARRYING[format]({ a: 1 });
        const places = [...placesIn(message)];
        const [holder, name] = places[at % places.length];
        holder[name] = wrong;
        expectNoBug(message);
      }),
      { seed: 3, numRuns: 1500 },
    );
  });

  test('gives a redelivery the same ids and fingerprints, however its JSON is laid out', async () => {
    await fc.assert(
      fc.property(freeForm, (free) => {
        const message = CARRYING[format](free);
        const keysOf = (text, brokerTime) =>
          rowsOf(format, text, { brokerTime }).map((row) => row.id + row.fingerprint);
        expect(keysOf(JSON.stringify(message, reversed, 2), 2000)).toEqual(keysOf(JSON.stringify(message), 1000));
      }),
      { seed: 4, numRuns: 300 },
    );
  });

  test('gives other facts another fingerprint', () => {
    expect(rowsOf(format, CARRYING[format]({ a: 1 }))[0].fingerprint).not.toBe(
      rowsOf(format, CARRYING[format]({ a: '1' }))[0].fingerprint,
    );
  });

  test('lets a planted secret reach no row', async () => {
    await fc.assert(
      fc.property(freeForm, secret, (noise, planted) => {
        const rows = JSON.stringify(
          rowsOf(format, CARRYING[format]({ ...noise, ...planted }, `/?a=1&access_token=${SECRET}`)),
        );
        expect(rows).toContain('REDACTED');
        expect(rows).not.toContain(SECRET);
      }),
      { seed: 5, numRuns: 400 },
    );
  });
});
