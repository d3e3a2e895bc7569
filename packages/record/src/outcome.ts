// Whether the action that a row records worked. It is worked out when a row is read, and is not a stored fact.
import { typeWords } from './event-type.ts';
import { isObject, type Json } from './json/value.ts';
import type { Facts } from './record.ts';
import { wordsOf } from './text.ts';

export const OUTCOMES = ['success', 'failure'] as const;

export type Outcome = (typeof OUTCOMES)[number];

const SUCCESS = /^(?:succeeded|success|successful|ok|allow|allowed|granted|permitted|authori[sz]ed)$/;
const FAILURE =
  /^(?:fail|failed|failure|unsuccessful|error|errored|deny|denied|forbidden|unauthori[sz]ed|refused|rejected|declined|blocked|timeout)$/;

const REFUSAL = /^(?:refused|rejected|declined|blocked|timeout)$/;
const ATTEMPT =
  /^(?:login|logon|signin|in|auth|authentication|authorization|access|attempt|request|connection|token|password|mfa|payment|charge|card|transaction|upload|download|export)$/;

/** Things that have a result of their own. */
const HAS_RESULT = /^(?:results?|lab|exam|inspection|assessment)$/;

const FLAG_KEYS = ['success', 'succeeded', 'successful', 'issuccess', 'is_success', 'ok'];
/** Most payloads have none of those keys, and this spares parsing them. */
const HAS_OUTCOME_KEY = new RegExp(`"(?:${[...FLAG_KEYS, 'outcome', 'result'].join('|')})":`, 'i');

function outcomeOfLastWord(words: readonly string[]): Outcome | null {
  const last = words.at(-1) ?? '';
  const isNegated = /^(?:not|no|without)$/.test(words.at(-2) ?? '');
  if (SUCCESS.test(last)) return isNegated ? 'failure' : 'success';
  return FAILURE.test(last) && !isNegated ? 'failure' : null;
}

function outcomeOfValue(value: Json | undefined): Outcome | null {
  if (value === true || value === 'true' || value === 1) return 'success';
  if (value === false || value === 'false' || value === 0) return 'failure';
  // A sentence that merely ends in such a word states no outcome.
  return typeof value === 'string' && value.length <= 32 ? outcomeOfLastWord(wordsOf(value)) : null;
}

/** The value of a key in any letter case, since .NET writes `Success`. */
function valueInAnyCase(holder: Json | undefined, name: string): Json | undefined {
  return isObject(holder) ? Object.entries(holder).find(([key]) => key.toLowerCase() === name)?.[1] : undefined;
}

function outcomeInPayload(payload: Json, words: readonly string[]): Outcome | null {
  const outcome = valueInAnyCase(payload, 'outcome');
  const result = valueInAnyCase(payload, 'result');
  const stated = [
    ...FLAG_KEYS.map((key) => valueInAnyCase(payload, key)),
    // An outcome of 0 is a success in FHIR and a failure elsewhere, so a number states nothing.
    typeof outcome === 'number' ? null : outcome,
    // A `result` of true or false may be the answer to any question. In `lab_result.viewed`, it is what was viewed.
    typeof result === 'string' && !words.slice(0, -1).some((word) => HAS_RESULT.test(word)) ? result : null,
    // Okta, for one, writes {"outcome": {"result": "FAILURE"}}.
    valueInAnyCase(outcome, 'result'),
  ];
  return stated.map(outcomeOfValue).find((one) => one !== null) ?? null;
}

/** A rejected login failed. A rejected loan or a blocked user is a decision that someone carried out. */
function outcomeOfType(words: readonly string[]): Outcome | null {
  const isDecision = REFUSAL.test(words.at(-1) ?? '') && !ATTEMPT.test(words.at(-2) ?? '');
  return isDecision ? null : outcomeOfLastWord(words);
}

/** The status code decides first, then a flag or an outcome in the payload, then the last word of the type. */
export function deriveOutcome(facts: Pick<Facts, 'statusCode' | 'payload' | 'eventType'>): Outcome | null {
  const { statusCode, payload, eventType } = facts;
  if (statusCode !== null) return statusCode < 400 ? 'success' : 'failure';
  const words = typeWords(eventType);
  const isStated = payload !== null && HAS_OUTCOME_KEY.test(payload);
  return (isStated ? outcomeInPayload(JSON.parse(payload), words) : null) ?? outcomeOfType(words);
}
