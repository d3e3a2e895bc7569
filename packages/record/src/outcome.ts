// Decides whether the action that a row records succeeded or failed. The outcome is not a stored fact: Annals derives
// it each time that the row is read.
import { splitTypeWords } from './event-type.ts';
import { isObject, type Json } from './json/value.ts';
import type { Facts } from './record.ts';
import { splitWords } from './text.ts';

export const OUTCOMES = ['success', 'failure'] as const;

export type Outcome = (typeof OUTCOMES)[number];

const SUCCESS_WORD = /^(?:succeeded|success|successful|ok|allow|allowed|granted|permitted|authori[sz]ed)$/;
const FAILURE_WORD =
  /^(?:fail|failed|failure|unsuccessful|error|errored|deny|denied|forbidden|unauthori[sz]ed|refused|rejected|declined|blocked|timeout)$/;

/** At the end of an event type, these words mean a failure only if they follow an `ATTEMPT_WORD`. */
const REFUSAL_WORD = /^(?:refused|rejected|declined|blocked|timeout)$/;
const ATTEMPT_WORD =
  /^(?:login|logon|signin|in|auth|authentication|authorization|access|attempt|request|connection|token|password|mfa|payment|charge|card|transaction|upload|download|export)$/;

/** Things that have a result of their own, such as an exam. Their `result` says nothing about the action. */
const THING_WITH_RESULT = /^(?:results?|lab|exam|inspection|assessment)$/;

const FLAG_KEYS = ['success', 'succeeded', 'successful', 'issuccess', 'is_success', 'ok'];
/** Most payloads have no key that states an outcome. Testing the text first avoids parsing those payloads. */
const HAS_OUTCOME_KEY = new RegExp(`"(?:${[...FLAG_KEYS, 'outcome', 'result'].join('|')})":`, 'i');

function readOutcomeFromLastWord(words: readonly string[]): Outcome | null {
  const last = words.at(-1) ?? '';
  const isNegated = /^(?:not|no|without)$/.test(words.at(-2) ?? '');
  if (SUCCESS_WORD.test(last)) return isNegated ? 'failure' : 'success';
  return FAILURE_WORD.test(last) && !isNegated ? 'failure' : null;
}

function readOutcomeFromValue(value: Json | undefined): Outcome | null {
  if (value === true || value === 'true' || value === 1) return 'success';
  if (value === false || value === 'false' || value === 0) return 'failure';
  // The length limit excludes sentences that merely end in a word such as "failed".
  return typeof value === 'string' && value.length <= 32 ? readOutcomeFromLastWord(splitWords(value)) : null;
}

/** Looks up a key regardless of letter case, because .NET writes `Success`. `name` must be in lower case. */
function getMemberIgnoringCase(object: Json | undefined, name: string): Json | undefined {
  return isObject(object) ? Object.entries(object).find(([key]) => key.toLowerCase() === name)?.[1] : undefined;
}

function readOutcomeFromPayload(payload: Json, words: readonly string[]): Outcome | null {
  const outcome = getMemberIgnoringCase(payload, 'outcome');
  const result = getMemberIgnoringCase(payload, 'result');
  const candidates = [
    ...FLAG_KEYS.map((key) => getMemberIgnoringCase(payload, key)),
    // An `outcome` of 0 means success in FHIR and failure elsewhere, so a number is ignored.
    typeof outcome === 'number' ? null : outcome,
    // A boolean `result` could answer any question, so only a string counts. Even a string is ignored in an event such
    // as `lab_result.viewed`, where the result is the thing that was viewed.
    typeof result === 'string' && !words.slice(0, -1).some((word) => THING_WITH_RESULT.test(word)) ? result : null,
    // Some publishers, such as Okta, write {"outcome": {"result": "FAILURE"}}.
    getMemberIgnoringCase(outcome, 'result'),
  ];
  return candidates.map(readOutcomeFromValue).find((found) => found !== null) ?? null;
}

/**
 * `login.rejected` is an attempt that failed. But `loan.rejected` and `user.blocked` are decisions that someone carried
 * out, so they have no outcome.
 */
function readOutcomeFromType(words: readonly string[]): Outcome | null {
  const isDecision = REFUSAL_WORD.test(words.at(-1) ?? '') && !ATTEMPT_WORD.test(words.at(-2) ?? '');
  return isDecision ? null : readOutcomeFromLastWord(words);
}

/**
 * Uses the status code if there is one, then a flag or an outcome in the payload, then the last word of the event type.
 * Returns `null` if none of them states an outcome.
 */
export function deriveOutcome(facts: Pick<Facts, 'statusCode' | 'payload' | 'eventType'>): Outcome | null {
  const { statusCode, payload, eventType } = facts;
  if (statusCode !== null) return statusCode < 400 ? 'success' : 'failure';
  const words = splitTypeWords(eventType);
  const mayStateOutcome = payload !== null && HAS_OUTCOME_KEY.test(payload);
  return (mayStateOutcome ? readOutcomeFromPayload(JSON.parse(payload), words) : null) ?? readOutcomeFromType(words);
}
