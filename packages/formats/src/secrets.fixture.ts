// Generators for the property tests of redaction: JSON with a secret planted somewhere in it, and JSON with no secret.
import { audi, cloudEvent, entityAudited, native, USER, uuidV7 } from '@annals/testkit/messages';
import * as fc from 'fast-check';

/** Every planted secret holds this text. */
export const SECRET = 'PLANTED7F3A9C2B5';

const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const capitalise = (name) => name[0].toUpperCase() + name.slice(1);

const name = fc.constantFrom(
  ...['password', 'DB_PASSWORD', 'apiKey', 'x-auth-token', 'CLIENT_SECRET', 'smtp.password', 'root_pass', 'signingKey'],
  ...['recoveryCodes', 'totp', 'ssn', 'accessToken', 'cardNumber'],
);

const NAMED_SECRETS = [
  (key) => ({ [key]: SECRET }),
  (key) => ({ [key]: { id: SECRET, list: [SECRET] } }),
  (key) => ({ [`previous${capitalise(key)}`]: SECRET }),
  (key) => [
    { name: 'TZ', value: 'UTC' },
    { name: key, value: SECRET },
  ],
  (key) => ({ Value: SECRET, Key: key }),
  (key) => [
    ['accept', '*/*'],
    [key, SECRET],
  ],
  (key) => [{ op: 'replace', path: `/smtp/${key}`, value: SECRET }],
  (key) => ({ Operations: [{ op: 'replace', path: key, value: SECRET }] }),
  (key) => ({ field: key, from: `old${SECRET}`, to: SECRET }),
  (key) => ({ key, old_value: `old${SECRET}`, new_value: SECRET }),
  (key) => ({ ColumnName: key, OriginalValue: `old${SECRET}`, NewValue: SECRET }),
  (key) => ['deploy', `--${key}`, SECRET],
  (key) => `https://app.example/cb?page=2&${key}=${SECRET}`,
  (key) => `Server=db;${key}=${SECRET};User Id=app`,
  (key) => `user=ada&${key}=${SECRET}`,
  (key) => `TZ=UTC\n${key}=${SECRET}\n`,
  (key) => `Host: app.example\r\n${key}: ${SECRET}\r\n`,
  (key) => `deploy --${key} ${SECRET} --verbose`,
  (key) => `<${key}>${SECRET}</${key}>`,
];

const SHAPED_SECRETS = [
  `postgres://app:${SECRET}@db/shop`,
  `failed with Bearer ${SECRET} at hop 2`,
  `Basic ${btoa(`ada:${SECRET}`)}`,
  `pasted ${base64url({ alg: 'HS256' })}.${base64url({ sub: '1' })}.${SECRET}`,
  ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`).join(`\n${SECRET}\n`),
  `AKIA${SECRET}`,
  ...['annals_key_', 'ghp_', 'xoxb-', 'sk_live_'].map((prefix) => `leaked ${prefix}${SECRET}${SECRET}`),
];

/** One generator for each way in which a message can show that something is a secret. */
export const SECRET_SHAPES = [
  ...NAMED_SECRETS.map((make) => name.map(make)),
  ...SHAPED_SECRETS.map((secret) => fc.constant(secret)),
];

const WRAPPERS = [
  (inner) => ({ list: [1, inner] }),
  (inner) => ({ nested: { previousState: inner } }),
  (inner) => ({ body: JSON.stringify(inner) }),
  (inner) => JSON.stringify(JSON.stringify(inner)),
  // JSON that is cut off after the secret.
  (inner) => JSON.stringify({ sent: inner, bio: 'long text' }).slice(0, -5),
];

/** Wraps a generated value in up to four layers of objects, arrays and JSON inside strings. */
export const nestInWrappers = (shape) =>
  fc
    .tuple(shape, fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 4 }))
    .map(([bare, wrappers]) => ({ found: wrappers.reduce((inner, wrap) => wrap(inner), bare) }));

/** For each format, builds a valid message that has the given object or text in every free-form field. */
export const MESSAGE_BUILDERS = {
  cloudevents: (freeForm, text = '/', number = 1) =>
    cloudEvent({ id: `evt_${number}`, data: freeForm, extension: freeForm, subject: text.slice(0, 1000) }),
  'entity-audited': (freeForm, _ = '/', number = 1) => ({
    metadata: freeForm,
    data: entityAudited({ entityId: `${number}`, oldValues: freeForm, newValues: freeForm }),
  }),
  audi: (freeForm, url = '/', number = 1) =>
    audi({
      auditEventId: uuidV7(number),
      details: freeForm,
      initiator: { type: 'USER', uuid: USER, metadata: { web: { url } } },
      entities: [{ id: 'a', context: freeForm, changes: [{ field: 'f', new: JSON.stringify(freeForm) }] }, { id: 'b' }],
    }),
  native: (freeForm, text = '/', number = 1) =>
    native({
      eventId: `evt_${number}`,
      ...{ path: text, purpose: text, userAgent: text, subject: text.slice(0, 1000) },
      ...{ payload: freeForm, context: freeForm, metadata: freeForm, extra: freeForm },
      entities: [{ id: 1, changes: { to: freeForm } }],
    }),
};

const word = fc.constantFrom(
  ...`order invoice Ada Zoë 李 shipped the of basic plan secretary discard spinner bypass passenger keyboard public
  42 3.5 v2 north user_12 ada@example.org 192.0.2.1:80 09:30 100% -x --verbose a/b (draft) [1] {a} "quoted" it's <b> &`.split(
    /\s+/,
  ),
);
const harmlessKey = fc.constantFrom(
  ...`id name key field path type value from to old_value title status code user tags shipping primaryKey apiKeyId
  tokenType passwordChangedAt author text data changes`.split(/\s+/),
);
const sentence = fc.array(word, { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
const pairs = fc
  .tuple(
    fc.array(fc.tuple(harmlessKey, word), { maxLength: 4 }),
    fc.constantFrom('=', ': '),
    fc.constantFrom('&', ';', '\n', ' '),
  )
  .map(([entries, between, after]) => entries.map((pair) => pair.join(between)).join(after));
const lookalike = fc.oneof(
  fc.constant('The bearer of this letter asked for a password reset'),
  fc.record({ input_tokens: fc.nat(), maxTokens: fc.nat() }),
  fc.record({
    authorization: fc.constantFrom('allow', 'denied'),
    passwordPolicy: fc.record({ minLength: fc.nat(64) }),
  }),
  fc.record({
    product: fc.record({ name: fc.constantFrom('Gift card', 'Cookie jar', 'Safety pin'), value: fc.nat(999) }),
  }),
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(sentence, pairs, fc.uuid(), fc.webUrl({ validSchemes: ['https'] }), fc.integer(), fc.boolean(), lookalike),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.dictionary(harmlessKey, tie('json'), { maxKeys: 5, noNullPrototype: true }),
    tie('json').map((inner) => JSON.stringify(inner)),
    tie('json').map((inner) => JSON.stringify(inner).slice(0, -1)),
  ),
}));

/** Everyday JSON and text, with words that only sound secret. */
export const withoutSecrets = fc.dictionary(harmlessKey, json, { minKeys: 1, maxKeys: 5, noNullPrototype: true });
