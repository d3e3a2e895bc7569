import { describe, expect, test } from 'vitest';
import { Redactor } from './redactor.ts';
import { REDACTED } from './values.ts';

const redactor = new Redactor();
const splitOnSpaces = (text) => text.trim().split(/\s+/);

/** `§` marks where the secret goes. Everything else must be unchanged, and redacting twice must change nothing more. */
function expectOnlyMarkedRedacted(template) {
  const fillTemplate = (secret) => JSON.parse(JSON.stringify(template).replaceAll('§', secret));
  expect(redactor.redactValue(fillTemplate('hunter2'))).toEqual(fillTemplate(REDACTED));
  expect(redactor.redactValue(fillTemplate(REDACTED))).toEqual(fillTemplate(REDACTED));
}

describe('the value of a key', () => {
  test.each(
    splitOnSpaces(`password PASSWORD2 mypasswordhash user_passwd passPhrase client-secret secrets ACCESSTOKEN refresh.tokens
    credentials Authorization Set-Cookie account_number x-api-key APIKey apikeys privateKeyPem cardNumber card cardPin cvv2
    CVC otpCode pins dbPwd JWTValue root_pass dbpass SMTP_PASS pass pw userPw accessKey AWS_SECRET_ACCESS_KEY signingKey
    encryption_key masterKey AccountKey licenseKey passcode recoveryCodes backup_codes verificationCode 2faCode totp psk
    seedPhrase securityAnswer code_verifier iban customerSSN socialSecurityNumber SECRET_KEY_BASE passwordResetUrl
    writeKey X-Functions-Key STRIPE_KEY OPENAI_KEY clientAssertion SAMLResponse .dockerconfigjson lastPassword`),
  )('%s is redacted', (key) => {
    expect(redactor.redactValue({ outer: [{ [key]: 'hunter2' }, { [key]: { any: ['x'] } }] })).toEqual({
      outer: [{ [key]: REDACTED }, { [key]: REDACTED }],
    });
  });

  test.each(
    splitOnSpaces(`shipping discarded secretary tokenizer spinner cardinality mapping apiKeyId secret_name tokenType tokenCount
    passwordChangedAt designToken previousDesignToken account key bypass compass boardingPass passenger passport primaryKey
    publicKey routingKey idempotencyKey accessKeyId statusCode countryCode passwordPolicy tokenExpiresAt cardBrand cardLast4
    DB_PASSWORD_FILE secretKeyRef tokenScopes passwordChangedBy sessionId author signature lessness`),
  )('%s is kept', (key) => {
    expect(redactor.redactValue({ [key]: 'x1' })).toEqual({ [key]: 'x1' });
  });

  test('is kept if it is a boolean or null, which cannot be a secret', () => {
    expect(redactor.redactValue({ password: null, otp: true, pin: 1234, token: 482913, tokens: [482913] })).toEqual({
      password: null,
      otp: true,
      pin: REDACTED,
      token: REDACTED,
      tokens: REDACTED,
    });
  });

  test('is redacted if it looks like a secret and the name is ambiguous', () => {
    expectOnlyMarkedRedacted({ sshKey: '§', serviceKey: '§', storageKey: '§', tokenOwner: '§' });
    expect(redactor.redactValue({ pan: '4111111111111111', auth: ['ada', 'swordfish'] })).toEqual({
      pan: REDACTED,
      auth: REDACTED,
    });
  });

  test.each([{ id: 'x' }, { name: 'sid', value: 'x' }, { 'abcde-fghij': false }, { minLength: 8, current: 1234 }])(
    'is redacted whole if a part of it could be the secret: %j',
    (token) => expect(redactor.redactValue({ token })).toEqual({ token: REDACTED }),
  );

  test('is redacted if the key was added, and kept if the key is exempt, even with the shape of a secret', () => {
    const customRedactor = new Redactor({ add: ['salary', 'nationalId'], exempt: ['pageToken'] });
    const kept = { page_token: 'Bearer abcdef123456', salaryId: 4 };
    expect(
      customRedactor.redactValue({
        ...kept,
        baseSalary: 1,
        national_id: 2,
        note: 'salary=3',
        list: { name: 'salary', value: 5 },
      }),
    ).toEqual({
      ...kept,
      baseSalary: REDACTED,
      national_id: REDACTED,
      note: `salary=${REDACTED}`,
      list: { name: 'salary', value: REDACTED },
    });
  });

  test('is not lost when redaction makes two keys equal', () => {
    expect(redactor.redactValue({ '{"password":"a"}': 1, '{"password":"b"}': 2 })).toEqual({
      [`{"password":"${REDACTED}"}`]: REDACTED,
      [`{"password":"${REDACTED}"} 2`]: REDACTED,
    });
  });
});

describe('a secret that a neighbour names is redacted in', () => {
  test.for(
    Object.entries({
      'a list of variables': [
        { name: 'TZ', value: 'Oslo' },
        { name: 'DB_PASSWORD', value: '§' },
        { name: 'API_KEY_PROD', value: '§' },
      ],
      'a .NET pair': { Key: 'Smtp:Password', Value: '§' },
      'a CloudFormation parameter': { ParameterKey: 'DBPassword', ParameterValue: '§' },
      'an OpenTelemetry attribute': { key: 'db.password', value: '§' },
      "a form's field": [
        { label: 'Admin password', value: '§' },
        { label: 'API Key (production)', value: '§' },
        { label: 'GitHub token', value: '§' },
      ],
      'a typed value': [
        { type: 'secret', value: '§' },
        { Name: '/app/db', Type: 'SecureString', Value: '§' },
      ],
      'a flagged value': [
        { name: 'X', value: '§', sensitive: true },
        { name: 'Y', value: 'kept', isSecret: false },
      ],
      'a JSON Patch': [
        { op: 'replace', path: '/users/12/password', value: '§' },
        { op: 'add', path: '/secrets/github', value: '§' },
      ],
      'a SCIM operation': {
        Operations: [{ op: 'Replace', path: 'urn:ietf:params:scim:schemas:core:2.0:User:password', value: '§' }],
      },
      'a diff': [
        { field: 'password', from: '§', to: '§' },
        { attribute: 'pin', before: '§', after: '§' },
      ],
      'a diff in snake case': { setting_name: 'smtp.password', old_value: '§', new_value: '§', changed_by: 'ada' },
      'an Entity Framework change': { ColumnName: 'PasswordHash', OriginalValue: '§', NewValue: '§' },
      'a Jira change': { field: 'API token', fromString: '§', toString: '§' },
      'an Entra change': { displayName: 'ClientSecret', oldValue: '§', newValue: '§' },
      'a diff whose path is a list': { kind: 'E', path: ['smtp', 'password'], lhs: '§', rhs: '§' },
      'a diff one level down': { field: 'password', change: { from: '§', to: '§' } },
      'two states of which one has the label': { before: { key: 'smtp.password', value: '§' }, after: { value: '§' } },
      'a Kubernetes Secret': { kind: 'Secret', metadata: { name: 'db' }, stringData: '§' },
      'a name with data': { name: 'password', data: '§' },
      "Pydantic's errors": [
        { loc: ['body', 'password'], input: '§' },
        { loc: ['body', 'age'], input: 'old' },
      ],
      'a JaVers change': { property: 'password', left: '§', right: '§' },
      'pairs in .NET and Kotlin': [
        { Item1: 'password', Item2: '§' },
        { first: 'apiKey', second: '§' },
      ],
      'an OAuth token request': { grant_type: 'authorization_code', code: '§', client_id: 'app' },
      'a change from wal2json': { columnnames: ['id', 'password', 'role'], columnvalues: [7, '§', 'admin'] },
      'a table': {
        columns: [{ name: 'user' }, { name: 'api_key' }],
        rows: [
          ['ada', '§'],
          ['bob', null],
        ],
      },
      'one change as a tuple': { change: ['~', 'password', '§', '§'] },
      'header tuples': {
        headers: [
          ['Authorization', '§'],
          ['accept', 'text/html'],
          ['x-api-key', '§'],
        ],
      },
      'a diff of tuples': [
        ['~', 'password', '§', '§'],
        ['password', '§', '§'],
        ['title', 'a', 'b'],
      ],
      "Node's raw headers": { rawHeaders: ['Host', 'example.org', 'Cookie', '§', 'Accept', '*/*'] },
      'one tuple': { header: ['authorization', '§'], other: ['token', '§'] },
      'a list of arguments': ['deploy', '--user', 'ada', '--password', '§', '--api-key=§', '--verbose'],
      "a program's own flags": [
        ['mysql', '-uroot', '-p§', 'shop'],
        ['curl', '-u', 'ada:§', 'https://example.org'],
      ],
    }),
  )('%s', ([, template]) => expectOnlyMarkedRedacted(template));

  test("dictdiffer's changes", () => {
    expect(redactor.redactValue([['change', ['smtp', 'password'], ['a', 'b']]])).toEqual([
      ['change', ['smtp', 'password'], REDACTED],
    ]);
  });

  test('the lines of a private key', () => {
    const [begin, end] = ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`);
    expect(redactor.redactValue(['before', begin, 'abc', end, 'after'])).toEqual([
      'before',
      ...[REDACTED, REDACTED, REDACTED],
      'after',
    ]);
  });

  test('an object whose label comes from outside it', () => {
    const labelTest = redactor.createLabelTest(['smtp.password', { unrelated: 1 }]);
    expect(redactor.redactValue({ value: 'a', note: 'b' }, labelTest)).toEqual({ value: REDACTED, note: 'b' });
    expect(redactor.redactValue({ value: 'a' }, redactor.createLabelTest(['x9PW3k']))).toEqual({ value: 'a' });
  });
});

test('JSON inside a string is redacted at any depth of encoding, and is rewritten only if it holds a secret', () => {
  const twice = (value) => JSON.stringify(JSON.stringify(value));
  expect(
    redactor.redactValue(['{ "a": 1 }', '[{"pin": 1, "n": 12345678901234567890}]', '{broken', twice({ pin: 1 })]),
  ).toEqual(['{ "a": 1 }', `[{"pin":"${REDACTED}","n":12345678901234567890}]`, '{broken', twice({ pin: REDACTED })]);
});

test('text in base64 is redacted, and is rewritten only if it holds a secret', () => {
  expect(redactor.redactValue([btoa('{"password":"hunter2"}'), btoa('The gate is open')])).toEqual([
    btoa(`{"password":"${REDACTED}"}`),
    btoa('The gate is open'),
  ]);
});

test.for(
  Object.entries({
    'token counts': {
      input_tokens: 812,
      maxTokens: '4096',
      tokens: { input: 5, output: null },
      prompt_tokens_details: { cached_tokens: 0 },
      tokenLimit: 9,
      tokensUsed: 12_000,
      tokenUsage: { model: 'm' },
    },
    'authorization decisions': [
      { 'authorization.k8s.io/decision': 'allow', 'authorization.k8s.io/reason': 'RBAC: allowed by RoleBinding "a"' },
      { authorization: 'denied', authorizationResult: 'Permit' },
      {
        authorization: { decision: 'deny', policy: 'p1' },
        authorizationInfo: [{ granted: true, permission: 'a.get' }],
      },
      { name: 'authorization', value: 'granted' },
      { authorization: 'user ada may not read this report', authorizationDetails: [{ actions: ['read'] }] },
      { priorAuthorization: { drug: 'x' }, priorAuthorizationNumber: 'PA-1234' },
      { permissions: { secrets: 'read' } },
    ],
    'password policies': [
      { passwordPolicy: { minLength: 8, MaxPasswordAge: 90, passwordHistory: 5 }, password_min_length: 12 },
      { password: { minLength: 8, maxAgeDays: 90, requireSymbols: true } },
      { password: { complexity: { minLength: 8, excludeAttributes: ['firstName'] }, lockout: { maxAttempts: 10 } } },
      { key: 'password.min_length', old: 8, new: 12 },
      { field: 'passwordPolicy', from: 'weak', to: 'strong' },
    ],
    products: [
      { name: 'Gift card', value: 50 },
      { name: 'Gift card', value: '5000', from: 'Ada', to: 'Bob' },
      { name: 'Gift card', value: { amount: '49.90', currency: 'EUR' } },
      { name: 'gift_card', old: 2500, new: 5000 },
      { name: 'Chocolate cookie', value: 'large' },
      { name: 'Safety pin', value: 2.5 },
      { name: 'Secret Santa', value: 20 },
      { name: 'Password manager', from: 'Basic', to: 'Family' },
      { name: 'Day pass', from: '2026-01-01', to: '2026-01-02' },
      { type: 'card', value: 50 },
      { giftCard: { amount: 50, currency: 'EUR' }, project_card: { note: 'Ship v2' } },
      { 'Gift card': 2, giftCard: 50 },
    ],
    events: [
      { name: 'password_reset', to: 'ada@example.org' },
      { type: 'password.expiring', data: { days: 3 }, value: 'soon' },
      { event: 'password:forgot' },
    ],
    'lists of names': {
      changedFields: ['password', 'address1'],
      scopes: ['token', 'read'],
      allowedHeaders: ['authorization', 'content-type'],
    },
    'references to secrets': { name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
    'facts about a secret': {
      passwordLastUsed: '2026-01-01T09:30:00Z',
      lastPasswordChange: 1767225600,
      tokenOwner: 'ada',
      tokenSymbol: 'ETH',
      otpChannel: 'sms',
      sessionCredentialFromConsole: 'true',
      secret_scanning: { status: 'enabled' },
      imagePullSecrets: [{ name: 'registry' }],
      secret: { secretName: 'db' },
    },
    'keys that grant no access': { sshKey: 'ssh-ed25519 AAAAC3Nz ada', storageKey: 'uploads/2026/a1.pdf', pan: 'left' },
    "a caller's address": { path: '/login/password', from: '192.0.2.1' },
    'a rollout': { flag: { name: 'new-auth', value: '50%' }, auth: ['password', 'totp'] },
    'test results and settings': {
      pass: 12,
      fail: 0,
      auth: 'oauth2',
      PWD: '/home/ada',
      tokenUrl: 'https://example.org/token',
    },
    "the publisher's own masks": { ssn: '***', iban: '', list: { name: 'password', value: '***' } },
  }),
)('data that only sounds secret is returned unchanged and uncopied: %s', ([, data]) => {
  expect(redactor.redactValue(data)).toEqual(data);
  expect(redactor.redactValue(data)).toBe(data);
});

test('an actor id is kept if it is the id of an AWS key, and redacted if it is a token', () => {
  const [keyId, token] = ['AKIA', 'ghp_'].map((prefix) => `${prefix}A1B2C3D4A1B2C3D4`);
  expect([keyId, token].map((id) => redactor.redactActorId(id))).toEqual([keyId, REDACTED]);
});

test("a gift card's code and a credit card's number are redacted", () => {
  expect(
    redactor.redactValue([
      { name: 'Gift card', value: 'GC-7F3A-9C21' },
      { label: 'Credit card', value: '4111 1111 1111 1111' },
    ]),
  ).toEqual([
    { name: 'Gift card', value: REDACTED },
    { label: 'Credit card', value: REDACTED },
  ]);
});
