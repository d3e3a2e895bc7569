// Secrets that a neighbour names, as in {"name": "DB_PASSWORD", "value": "…"} or ["authorization", "…"].
import { isObject, type Json, type JsonObject, member } from '../json/value.ts';
import { remember } from '../remember.ts';
import { wordsOf } from '../text.ts';
import { always, type SecretNames } from './names.ts';
import { isMasked, type SecretTest } from './values.ts';

/**
 * What a key is to its neighbours.
 * - `label`: its text names the value beside it. `kind` does too, but only with a noun such as "secret".
 * - `flag`: when it is true, the value beside it is a secret.
 * - `value`: it holds what a label names.
 * - `holder`: it holds an object with such values, as `change` does in {field, change: {from, to}}.
 */
export type Role = 'label' | 'kind' | 'flag' | 'value' | 'holder';

const ROLES: [Role, RegExp][] = [
  ['flag', /^(?:is )?(?:secret|sensitive|secure|masked|password|confidential)$/],
  [
    'value',
    /(?:^| )(?:(?:old|new|from|to|prev|previous|current|original|default|string)?val(?:ue)?s?|value (?:old|new|from|to|before|after|string|text))$/,
  ],
  [
    'value',
    /^(?:(?:old|new|from|to|before|after|prev|previous|next|current|original|was|now) ?(?:string|text|data|state|setting)?|v|lhs|rhs|left|right|default|text|content)$/,
  ],
  ['kind', /(?:^| )(?:type|kind)$/],
  [
    'label',
    /(?:(?:^| )(?:k|id|var|attr|prop|param|item|entry|env)|key|name|field|column|property|attribute|path|pointer|header|parameter|setting|option|variable|label)$/,
  ],
  ['holder', /^(?:changes?|diff|delta|update|details|(?:string )?data|attributes|spec)$/],
];

export const roleOfKey: (key: string) => Role | null = remember((key) => {
  // These are the parts of a pair in .NET, Kotlin and Scala.
  if (/^(?:item1|first|_1)$/i.test(key)) return 'kind';
  if (/^(?:item[23]|second|third|_[23])$/i.test(key)) return 'value';
  const name = wordsOf(key.slice(-64)).join(' ');
  return ROLES.find(([, pattern]) => pattern.test(name))?.[0] ?? null;
});

/** The test that one key and its value give for the values beside them. */
export function testFromNeighbour(names: SecretNames, role: Role | null, value: Json | undefined): SecretTest | null {
  if (role === 'flag') return value === true || value === 'true' ? unlessMasked : null;
  if (role !== 'label' && role !== 'kind') return null;
  // Some diff libraries write a path as a list of keys.
  const isPath = role === 'label' && Array.isArray(value) && value.every((part) => typeof part !== 'object');
  const label = isPath ? value.join('/') : value;
  if (typeof label !== 'string') return null;
  if (role === 'label') return names.forLabel(label);
  return /^(?:secure ?string|sensitive)$/i.test(label) ? unlessMasked : names.forNoun(label);
}

const unlessMasked: SecretTest = (value) => !isMasked(value);

/** With more secret labels than this, every value counts as a secret, which keeps the work linear. */
const MAX_TESTS = 16;

/** The test that these labels give. Each is an id, or an object whose keys may name something. */
export function testFromLabels(names: SecretNames, labels: readonly (Json | undefined)[]): SecretTest {
  const fromObject = (object: JsonObject): (SecretTest | null)[] =>
    Object.keys(object).map((key) => testFromNeighbour(names, roleOfKey(key), object[key]));
  const found = labels.flatMap((label) => {
    if (typeof label === 'string') return names.forLabel(label);
    return isObject(label) ? fromObject(label) : null;
  });
  const tests = [...new Set(found.filter((test) => test !== null))];
  return tests.length > MAX_TESTS ? always : (value) => tests.some((test) => test(value));
}

/** Keys with everyday names that hold a secret in one well-known kind of object. */
export const SECRET_IN_CONTEXT = new Map<string, (object: JsonObject, value: Json, names: SecretNames) => boolean>([
  ['data', isKubernetesSecret],
  ['stringData', isKubernetesSecret],
  // OAuth's authorization code.
  ['code', (object) => member(object, 'grant_type') === 'authorization_code'],
  // The value that Pydantic refused.
  ['input', (object, value, names) => testFromNeighbour(names, 'label', member(object, 'loc'))?.(value) ?? false],
]);

function isKubernetesSecret(object: JsonObject): boolean {
  return member(object, 'kind') === 'Secret';
}

/** Under such a key is a list of names, in which `["password", "address1"]` is no name and value. */
const LIST_OF_NAMES =
  /(?:fields|columns|keys|names|attributes|properties|scopes|permissions|tags|labels|changed|path)$/i;
const FLAT_HEADERS = /^(?:raw_?)?headers?$/i;

/** Where an array is: under a key, or inside another array. */
export interface ArrayPlace {
  key: string;
  isNested: boolean;
}

/** Whether an array's item is the value of a secret that an earlier item names. */
export function isSecretItem(names: SecretNames, items: readonly Json[], index: number, place: ArrayPlace): boolean {
  const value = items[index] ?? null;
  if (index === 0 || value === null || typeof value === 'boolean') return false;
  const isNamedAt = (at: number): boolean => {
    const item = items[at];
    const label = at === 1 && Array.isArray(item) ? item.at(-1) : item;
    return typeof label === 'string' && /^\w[^=]{1,63}$/.test(label) && Boolean(names.forNoun(label)?.(value));
  };
  // A tuple is [name, value], [name, old, new], ["~", name, old, new] or ["change", name, [old, new]].
  if (items.length <= 4) {
    const [first] = items;
    const isOperation =
      typeof first === 'string' && (/^\W$/.test(first) || (first === 'change' && Array.isArray(value)));
    if ((place.isNested && isNamedAt(0)) || (index > 1 && isOperation && isNamedAt(1))) return true;
  }
  if (items.length % 2 === 1 || index % 2 === 0 || !isNamedAt(index - 1)) return false;
  const looksLikeName = typeof value === 'object' || /^[A-Za-z_.:/ -]*$/.test(String(value));
  return FLAT_HEADERS.test(place.key) || !(looksLikeName || LIST_OF_NAMES.test(place.key));
}
