// Whether the action that a row records worked. It is worked out when a row is read, and is not a stored fact.
import { typeWords } from './event-type.ts';
import { type Json, member } from './json/value.ts';
import type { Facts } from './record.ts';
import { wordsOf } from './text.ts';

export const OUTCOMES = ['success', 'failure'] as const;

export type Outcome = (typeof OUTCOMES)[number];

const SUCCESS = /^(?:succeeded|success|successful|ok|allow|allowed|granted|permitted|authori[sz]ed)$/;
const FAILURE =
  /^(?:fail|failed|failure|unsuccessful|error|errored|deny|denied|forbidden|unauthori[sz]ed|refused|rejected|declined)$/;

const REFUSAL = /^(?:refused|rejected|declined)$/;
const ATTEMPT =
  /^(?:login|logon|signin|in|auth|authentication|authorization|access|attempt|request|connection|token|password|mfa|payment|charge|card|transaction|upload|download|export)$/;

const FLAG_KEYS = ['success', 'succeeded', 'successful', 'isSuccess', 'is_success', 'ok'];
const OUTCOME_KEYS = ['outcome', 'result'];
/** Most payloads have none of those keys, and this spares parsing them. */
const HAS_OUTCOME_KEY = new RegExp(`"(?:${[...FLAG_KEYS, ...OUTCOME_KEYS].join('|')})":`);

function outcomeOfLastWord(words: readonly string[]): Outcome | null {
  const last = words.at(-1) ?? '';
  const isNegated = words.at(-2) === 'not' || words.at(-2) === 'no';
  if (SUCCESS.test(last)) return isNegated ? 'failure' : 'success';
  return FAILURE.test(last) && !isNegated ? 'failure' : null;
}

function outcomeOfValue(value: Json | undefined): Outcome | null {
  if (value === true || value === 'true') return 'success';
  if (value === false || value === 'false') return 'failure';
  // A sentence that merely ends in such a word states no outcome.
  return typeof value === 'string' && value.length <= 32 ? outcomeOfLastWord(wordsOf(value)) : null;
}

function outcomeInPayload(payload: Json): Outcome | null {
  const outcomes = OUTCOME_KEYS.map((key) => member(payload, key));
  const stated = [
    ...FLAG_KEYS.map((key) => member(payload, key)),
    // A `result` of true or false may be the answer to any question, so only words count there.
    ...outcomes.filter((value) => typeof value === 'string'),
    // Okta, for one, writes {"outcome": {"result": "FAILURE"}}.
    member(member(payload, 'outcome'), 'result'),
  ];
  return stated.map(outcomeOfValue).find((outcome) => outcome !== null) ?? null;
}

/** A rejected login failed. A rejected loan or a declined invitation is a decision that someone carried out. */
function outcomeOfType(words: readonly string[]): Outcome | null {
  const isDecision = REFUSAL.test(words.at(-1) ?? '') && !ATTEMPT.test(words.at(-2) ?? '');
  return isDecision ? null : outcomeOfLastWord(words);
}

/** The status code decides first, then a flag or an outcome in the payload, then the last word of the type. */
export function deriveOutcome(facts: Pick<Facts, 'statusCode' | 'payload' | 'eventType'>): Outcome | null {
  const { statusCode, payload, eventType } = facts;
  if (statusCode !== null) return statusCode < 400 ? 'success' : 'failure';
  const stated = payload !== null && HAS_OUTCOME_KEY.test(payload) ? outcomeInPayload(JSON.parse(payload)) : null;
  return stated ?? outcomeOfType(typeWords(eventType));
}
