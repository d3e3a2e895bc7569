import { expect, test } from 'vitest';
import { REDACTED, Redactor } from './redactor.ts';

const redactor = new Redactor();

test.each(
  `password PASSWORD2 mypasswordhash user_passwd passPhrase client-secret secrets ACCESSTOKEN refresh.tokens credentials
  Authorization Set-Cookie account_number x-api-key APIKey apikeys privateKeyPem cardNumber card cardPin cvv2 CVC otpCode
  pins dbPwd JWTValue`.split(/\s+/),
)('%s is redacted', (key) => {
  expect(redactor.value({ outer: [{ [key]: { any: 1 } }] })).toEqual({ outer: [{ [key]: REDACTED }] });
});

test.each(
  `shipping discarded secretary tokenizer spinner cardinality mapping apiKeyId secret_name tokenType tokenCount
  passwordChangedAt designToken previousDesignToken account key`.split(/\s+/),
)('%s stays', (key) => {
  expect(redactor.value({ [key]: 'x' })).toEqual({ [key]: 'x' });
});

test('booleans and null stay, since they are evidence and no secret', () => {
  expect(redactor.value({ password: null, otp: true, pin: 1234 })).toEqual({
    password: null,
    otp: true,
    pin: REDACTED,
  });
});

test('JSON inside a string is redacted, and rewritten only then', () => {
  expect(redactor.value(['{ "a": 1 }', '[{"pin": 1, "n": 12345678901234567890}]', '{broken'])).toEqual([
    '{ "a": 1 }',
    `[{"pin":"${REDACTED}","n":12345678901234567890}]`,
    '{broken',
  ]);
});

test('a key or field that names a secret takes the values beside it', () => {
  expect(redactor.value({ key: 'smtp.password', previousValue: 'a', value: 'b', note: 'c' })).toEqual({
    key: 'smtp.password',
    previousValue: REDACTED,
    value: REDACTED,
    note: 'c',
  });
  expect(redactor.value({ field: 'title', old: 'a' })).toEqual({ field: 'title', old: 'a' });
});

test.each([
  ['/a?token=1&page=2', `/a?token=${REDACTED}&page=2`],
  ['/a?user%5Bpassword%5D=1', `/a?user%5Bpassword%5D=${REDACTED}`],
  ['/a#access_token=1', `/a#access_token=${REDACTED}`],
  ['/a?next=%2Fb%3Fjwt%3D1', '/a?next=%2Fb%3Fjwt%3D%5BREDACTED%5D'],
  ['/token/1?q=100%+sure', '/token/1?q=100%+sure'],
])('the path %s becomes %s', (path, safe) => {
  expect(redactor.path(path)).toBe(safe);
});

test('settings add keys and exempt keys', () => {
  const tuned = new Redactor({ add: ['ssn', 'nationalId'], exempt: ['pageToken'] });
  expect(tuned.value({ userSSN: 1, national_id: 2, page_token: 3, lessness: 4, token: 5 })).toEqual({
    userSSN: REDACTED,
    national_id: REDACTED,
    page_token: 3,
    lessness: 4,
    token: REDACTED,
  });
});
