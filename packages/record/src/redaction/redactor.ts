// The entry point of redaction. It walks through JSON and replaces each secret with `[REDACTED]`.
//
// A value is a secret if its key says so (`names.ts`), if a neighbouring key or item says so (`neighbours.ts`), or if
// its column says so (`tables.ts`). Every other string is searched for secrets inside it (`text.ts`).
import { parseIfJson } from '../json/parse.ts';
import { isObject, type Json, type JsonObject, member, setMember } from '../json/value.ts';
import { LIMITS } from '../limits.ts';
import { remember } from '../remember.ts';
import { decodeIfText } from '../text.ts';
import { CommandLine } from './flags.ts';
import { type KeyRules, SecretNames } from './names.ts';
import {
  type ArrayPlace,
  isSecretItem,
  type Role,
  roleOfKey,
  SECRET_IN_CONTEXT,
  testFromLabels,
} from './neighbours.ts';
import { isAwsKeyId, mayHoldToken, privateKeyEdge } from './shapes.ts';
import { columnTests, mayHoldRows, redactRows } from './tables.ts';
import { mayNameSecret, redactEncodedParts, redactText } from './text.ts';
import { looksGenerated, REDACTED, type SecretTest } from './values.ts';

/** Most strings in an event match this pattern. Such a string can't be JSON or base64, and can't name a secret. */
const IS_PLAIN_ID = /^[a-z\d_./@-]*$/;
/** Matches the start of a JSON object, array or string. It avoids a failed parse of `[INFO] started` or `{{name}}`. */
const LOOKS_LIKE_JSON = /^\s*(?:\{\s*"|\[\s*[-"[{\dtfn]|")/;
/** Hex digits and plain words are valid base64 too, so this pattern requires both upper-case and lower-case letters. */
const LOOKS_LIKE_BASE64 = /^(?=[a-z\d+/]*[A-Z])(?=[A-Z\d+/]*[a-z])[A-Za-z\d+/]{10}[A-Za-z\d+/]*={0,2}$/;
/** The most layers of percent-encoding that are decoded. */
const MAX_ENCODINGS = 5;

const TOP_LEVEL: ArrayPlace = { key: '', isNested: false };
const NESTED: ArrayPlace = { key: '', isNested: true };
const PLAIN_VALUE_KEYS = new Set(['value', 'old', 'new', 'oldValue', 'previousValue', 'newValue']);

export interface RedactorOptions {
  /**
   * Also redacts harmless values whose names only sound secret, such as `maxTokens`. Use this when computing an id from
   * a hash of redacted facts. Stored ids were computed with such values hidden, and must not change now that rows keep
   * the values.
   */
  hidesLookalikes?: boolean;
}

/** Everything that redaction needs to know about a key. It is cached, so each key of an object costs one look-up. */
interface KeyInfo {
  test: SecretTest | null;
  role: Role | null;
  isExempt: boolean;
  mayHoldRows: boolean;
  isSecretIn: ReturnType<typeof SECRET_IN_CONTEXT.get>;
  /** The key after redaction. A key can itself contain a secret, for example when a JSON body was parsed as a form. */
  safeKey: string;
}

/** Returns the objects under keys such as `before` and `after`, which are the two sides of a diff. */
const sidesOf = (object: JsonObject): JsonObject[] =>
  Object.keys(object)
    .filter((key) => roleOfKey(key) === 'value')
    .map((key) => object[key])
    .filter(isObject);

/** Redacts JSON without changing its input. A value that contains no secret is returned as it is, and is not copied. */
export class Redactor {
  readonly #names: SecretNames;
  readonly #hidesLookalikes: boolean;
  readonly #keyInfo: (key: string) => KeyInfo;
  /** This is cached because user agents and other short texts repeat often. */
  readonly #redactText: (text: string) => string;

  constructor(rules: KeyRules = { add: [], exempt: [] }, { hidesLookalikes = false }: RedactorOptions = {}) {
    const names = new SecretNames(rules);
    this.#names = names;
    this.#hidesLookalikes = hidesLookalikes;
    this.#redactText = remember((text) => redactText(text, names));
    this.#keyInfo = remember((key) => ({
      test: hidesLookalikes && names.soundsSecret(key) ? () => true : names.forKey(key),
      role: roleOfKey(key),
      isExempt: names.isExemptBySetting(key),
      mayHoldRows: mayHoldRows(key),
      isSecretIn: SECRET_IN_CONTEXT.get(key),
      safeKey: this.#string(key, 0),
    }));
  }

  /** Whether this value is a secret under a key of this name. */
  isSecret(key: string, value: Json): boolean {
    return this.#keyInfo(key).test?.(value) ?? false;
  }

  /**
   * Creates the test for values that are named from outside their own object, by an entity's id or by a key in its
   * `context`. A value is also a secret if `outerTest` says so. The labels are read lazily, only once a key such as
   * `value` is found.
   */
  labelledBy(labels: readonly (Json | undefined)[], outer?: SecretTest): SecretTest {
    let test: SecretTest | undefined;
    return (value) => {
      test ??= testFromLabels(this.#names, labels);
      return test(value) || (outer?.(value) ?? false);
    };
  }

  /** Redacts any secret that a key or a field's name itself contains. */
  key(key: string): string {
    return this.#keyInfo(key).safeKey;
  }

  text(text: string): string {
    return this.#string(text, 0);
  }

  /**
   * Like `redactText`, but keeps the id of an AWS access key. An actor may be identified by such an id, and redacting
   * it would make all such actors look the same.
   */
  actorId(id: string): string {
    return isAwsKeyId(id) ? id : this.#string(id, 0);
  }

  value(value: Json, labelled?: SecretTest): Json {
    return this.#value(value, 0, TOP_LEVEL, labelled);
  }

  object(object: JsonObject, labelled?: SecretTest): JsonObject {
    return this.#object(object, 0, [object], labelled);
  }

  /**
   * Redacts the old and new states of one thing together, because often only one state has the `key` that names the
   * `value` of both.
   */
  diff(from: JsonObject, to: JsonObject, labelled?: SecretTest): [JsonObject, JsonObject] {
    return [this.#object(from, 0, [from, to], labelled), this.#object(to, 0, [from, to], labelled)];
  }

  #value(value: Json, depth: number, place: ArrayPlace, labelled?: SecretTest): Json {
    if (typeof value === 'string') return this.#string(value, depth, labelled);
    if (isObject(value)) return this.#object(value, depth, [value], labelled);
    return Array.isArray(value) ? this.#array(value, depth, place) : value;
  }

  #array(items: Json[], depth: number, place: ArrayPlace): Json[] {
    const hasDash = items.some((item) => typeof item === 'string' && item.startsWith('-'));
    const commandLine = hasDash ? new CommandLine(this.#names) : null;
    let isInPrivateKey = false;
    const safe = items.map((item, index) => {
      const edge = hasDash && typeof item === 'string' && privateKeyEdge(item);
      if (edge) isInPrivateKey = edge === 'BEGIN';
      if (edge || isInPrivateKey) return REDACTED;
      const isWord = typeof item === 'string' || typeof item === 'number';
      const secretStart = commandLine && isWord ? commandLine.secretStart(String(item)) : -1;
      if (secretStart >= 0) return String(item).slice(0, secretStart) + REDACTED;
      return isSecretItem(this.#names, items, index, place) ? REDACTED : this.#value(item, depth + 1, NESTED);
    });
    return safe.some((item, index) => item !== items[index]) ? safe : items;
  }

  /**
   * `states` are the objects whose keys may label this object's values: the object itself and, in a diff, the other
   * side.
   */
  #object(object: JsonObject, depth: number, states: readonly JsonObject[], outer?: SecretTest): JsonObject {
    let result = object;
    let labelled: SecretTest | undefined;
    let labelledBySides: SecretTest | undefined;
    let columns: (SecretTest | null)[] | undefined;
    let hasSecretKey = false;
    for (const key of Object.keys(object)) {
      const value = object[key] ?? null;
      const { test, role, isExempt, safeKey, mayHoldRows, isSecretIn } = this.#keyInfo(key);
      hasSecretKey ||= safeKey !== key;
      if (value === null || typeof value === 'boolean' || (isExempt && typeof value === 'string')) continue;
      if (role === 'value' || role === 'holder' || key === 'key') labelled ??= this.labelledBy(states, outer);

      let safe: Json;
      if (
        test?.(value) ||
        (isSecretIn && states.some((state) => isSecretIn(state, value, this.#names))) ||
        (labelled && this.#isLabelled(key, role, value, states, labelled))
      ) {
        safe = REDACTED;
      } else if (mayHoldRows && Array.isArray(value)) {
        columns ??= columnTests(object, this.#names);
        safe = this.#array(redactRows(value, columns), depth + 1, { key, isNested: false });
      } else if (role === 'value' && isObject(value)) {
        // In {before: {key, value}, after: {value}}, the label of one side also names the value of the other.
        labelledBySides ??= this.labelledBy(sidesOf(object));
        safe = this.#object(value, depth + 1, [value], labelledBySides);
      } else {
        const place = Array.isArray(value) ? { key, isNested: false } : TOP_LEVEL;
        safe = this.#value(value, depth + 1, place, role === 'holder' ? labelled : undefined);
      }
      if (safe === value) continue;
      // The copy already has every key as an own property, so assigning is safe even for `__proto__`.
      if (result === object) result = { ...object };
      result[key] = safe;
    }
    return hasSecretKey ? this.#withSafeKeys(result) : result;
  }

  #isLabelled(key: string, role: Role | null, value: Json, states: readonly JsonObject[], test: SecretTest): boolean {
    // `key` is usually a label. But in {"name": "My API key", "key": "…"}, `key` holds the secret.
    if (key === 'key') return looksGenerated(value) && !this.#names.forLabel(String(value)) && test(value);
    if (key === 'data') return typeof value === 'string' && !LOOKS_LIKE_JSON.test(value) && test(value);
    if (role !== 'value') return false;
    if (this.#hidesLookalikes && PLAIN_VALUE_KEYS.has(key) && this.#hasLookalikeLabel(states)) return true;
    // Kubernetes' `valueFrom` only says where a secret is kept.
    return !(key === 'valueFrom' && isObject(value)) && test(value);
  }

  #hasLookalikeLabel(states: readonly JsonObject[]): boolean {
    const labels = states.flatMap((state) => [member(state, 'key'), member(state, 'field')]);
    return labels.some((label) => typeof label === 'string' && this.#names.soundsSecret(label));
  }

  /** Redacts the object's keys. Keys that become equal get a number appended, so that no value is lost. */
  #withSafeKeys(object: JsonObject): JsonObject {
    const result: JsonObject = {};
    for (const [index, key] of Object.keys(object).sort().entries()) {
      const { safeKey } = this.#keyInfo(key);
      const isTaken = safeKey !== key && (Object.hasOwn(result, safeKey) || Object.hasOwn(object, safeKey));
      setMember(result, isTaken ? `${safeKey} ${index + 1}` : safeKey, object[key] ?? null);
    }
    return result;
  }

  #string(text: string, depth: number, labelled?: SecretTest, encodings = 0): string {
    if (IS_PLAIN_ID.test(text)) return mayHoldToken(text) ? this.#redactText(text) : text;
    if (LOOKS_LIKE_JSON.test(text)) {
      const inner = parseIfJson(Buffer.from(text), 'JSON inside a string', LIMITS.depth - depth);
      if (inner !== undefined) {
        const safe = this.#value(inner, typeof inner === 'string' ? depth + 1 : depth, TOP_LEVEL, labelled);
        return safe === inner ? text : JSON.stringify(safe);
      }
    }
    const decoded = text.length % 4 === 0 && LOOKS_LIKE_BASE64.test(text) && decodeIfText(Buffer.from(text, 'base64'));
    if (decoded) {
      const safe = this.#string(decoded, depth);
      return safe === decoded ? text : Buffer.from(safe).toString('base64');
    }
    if (!mayNameSecret(text) && !mayHoldToken(text)) return text;
    const safe = this.#redactText(text);
    if (encodings === MAX_ENCODINGS) return safe;
    return redactEncodedParts(safe, (part) => this.#string(part, depth, undefined, encodings + 1));
  }
}
