import {
  canonical,
  type Json,
  type JsonObject,
  type JsonText,
  member,
  type Redactor,
  remember,
  setMember,
} from '@annals/record';

/** One field's step. A side is `undefined` where the field had no value. */
export interface FieldChange {
  field: string;
  old?: Json | undefined;
  new?: Json | undefined;
}

/** What changed, in the order that it did. */
export interface Changes {
  steps: FieldChange[];
  /** Fields that changed, with no values given. */
  changedFields?: readonly string[] | null | undefined;
  reason?: Json | undefined;
  delta?: Json | undefined;
}

export function stepsBetween(from: JsonObject | null | undefined, to: JsonObject | null | undefined): FieldChange[] {
  const fields = new Set([...Object.keys(from ?? {}), ...Object.keys(to ?? {})]);
  return Array.from(fields, (field) => ({ field, old: member(from, field), new: member(to, field) }));
}

const PREVIOUS = /^previous(\p{Lu}.*)$/su;
/** `Status` gives `status`, `URL` gives `url`, and `IPAddress` gives `ipAddress`. */
const lowerHead = remember((name) => name.replace(/^\p{Lu}+(?!\p{Ll})|^./u, (head) => head.toLowerCase()));

/** What a payload says changed, by the convention of `previousX` and `newX`. */
export function changesIn(payload: JsonObject): Changes | null {
  const steps: FieldChange[] = [];
  for (const key of Object.keys(payload)) {
    const name = key.startsWith('previous') && PREVIOUS.exec(key)?.[1];
    if (!name) continue;
    const field = lowerHead(name);
    const after = [`new${name}`, field, name].find((candidate) => Object.hasOwn(payload, candidate));
    steps.push({ field, old: payload[key], new: after === undefined ? undefined : payload[after] });
  }
  const listed = member(payload, 'changedFields');
  const changedFields = Array.isArray(listed) ? listed.filter((field) => typeof field === 'string') : [];
  const delta = member(payload, 'quantityDelta') ?? null;
  if (steps.length === 0 && changedFields.length === 0 && delta === null) return null;
  return { steps, changedFields, delta, reason: member(payload, 'reason') };
}

/**
 * The net effect of changes that followed each other, redacted: a field has the `old` of its first step
 * and the `new` of its last. Empty parts are left out, and with no part left it is `null`.
 */
export function netChanges(sequence: readonly Changes[], redactor: Redactor): JsonText | null {
  if (sequence.length === 0) return null;
  const net = new Map<string, FieldChange>();
  const changedFields = new Set<string>();
  for (const changes of sequence) {
    for (const field of changes.changedFields ?? []) changedFields.add(field);
    for (const step of changes.steps) {
      const first = net.get(step.field);
      net.set(step.field, first ? { ...step, old: first.old } : step);
    }
  }
  const before: JsonObject = {};
  const after: JsonObject = {};
  for (const step of net.values()) {
    changedFields.add(step.field);
    if (step.old !== undefined) setMember(before, step.field, step.old);
    if (step.new !== undefined) setMember(after, step.field, step.new);
  }
  const [from, to] = redactor.diff(before, after);

  const parts: JsonObject = {};
  if (Object.keys(from).length > 0) parts.from = from;
  if (Object.keys(to).length > 0) parts.to = to;
  if (changedFields.size > 0) parts.changedFields = [...changedFields].sort();
  for (const changes of sequence) {
    for (const name of ['reason', 'delta'] as const) {
      const value = changes[name] ?? '';
      if (value !== '') parts[name] = redactor.value(value);
    }
  }
  return Object.keys(parts).length > 0 ? canonical(parts) : null;
}
