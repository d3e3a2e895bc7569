// How long rows are kept, and which can't be erased. `store/src/ledger/verdicts.ts` says the same in SQL.
import { CATALOGUE_NAME, matchesType, publisherType } from './event-type.ts';
import type { Facts, Format } from './record.ts';

export const DEFAULT_MONTHS = 24;
/** The default for CloudEvents, whose platform must keep them seven years. It is also the minimum for Annals' own events. */
export const CLOUDEVENTS_MONTHS = 84;

export interface RetentionRule {
  tenantId?: string | undefined;
  /** A type, or a prefix such as `keys.*`. */
  eventType?: string | undefined;
  months?: number | undefined;
  erasable?: boolean | undefined;
}

/** Of the rules that match a row, the first to state `months` decides that, and likewise `erasable`. */
export interface Policy {
  /** For a row that no rule gives a period. */
  months: number;
  /** The same for a CloudEvent. See `isFormat1Policy` for a policy that lacks it. */
  cloudEventsMonths?: number | undefined;
  rules: RetentionRule[];
}

/**
 * A policy that format 1 wrote into the ledger keeps the meaning that it had then: every CloudEvent stays at least 84
 * months, and rules don't see the publisher's type. Read any other way, it would let rows go with no confirmation.
 */
export const isFormat1Policy = (policy: Policy): boolean => policy.cloudEventsMonths === undefined;

/** All that retention needs to know about a row. */
export interface RetentionKey extends Pick<Facts, 'tenantId' | 'eventType' | 'metadata'> {
  format: Format;
  /** Whether it is one of Annals' own events. */
  isOwn: boolean;
}

type RuleField = 'months' | 'erasable';

/** The index of the first rule that states the field for this tenant and type, or infinity if there is none. */
function findRule({ rules }: Policy, field: RuleField, tenantId: string | null, type: string | null): number {
  const index = rules.findIndex(
    (rule) =>
      rule[field] !== undefined &&
      (rule.tenantId === undefined || rule.tenantId === tenantId) &&
      (rule.eventType === undefined || matchesType(rule.eventType, type)),
  );
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

/** The rule that decides for a row, given the first rule that matches each of its two types. */
const decidingRule = (policy: Policy, byEventType: number, byPublisherType: number): RetentionRule | undefined =>
  policy.rules[isFormat1Policy(policy) ? byEventType : Math.min(byEventType, byPublisherType)];

function monthsUnder(policy: Policy, rule: RetentionRule | undefined, isCloudEvent: boolean): number {
  const months = rule?.months ?? (isCloudEvent ? policy.cloudEventsMonths : undefined) ?? policy.months;
  return isCloudEvent && isFormat1Policy(policy) ? Math.max(months, CLOUDEVENTS_MONTHS) : months;
}

function ruleForMonths(policy: Policy, row: RetentionKey): RetentionRule | undefined {
  if (policy.rules.length === 0) return undefined;
  const find = (type: string | null): number => findRule(policy, 'months', row.tenantId, type);
  return decidingRule(policy, find(row.eventType), find(publisherType(row.format, row)));
}

/** The longest that any of the policies keeps the row. */
export function retentionMonths(policies: readonly Policy[], row: RetentionKey): number {
  let months = row.isOwn ? CLOUDEVENTS_MONTHS : 0;
  for (const policy of policies) {
    months = Math.max(months, monthsUnder(policy, ruleForMonths(policy, row), row.format === 'cloudevents'));
  }
  return months;
}

/** Whether no row would go sooner under `policy` than under `other`, or be erasable only under `policy`. */
export function keepsAllOf(policy: Policy, other: Policy): boolean {
  const tenants = new Set([null, ...[...policy.rules, ...other.rules].map(({ tenantId = null }) => tenantId)]);
  return tenants.values().every((tenantId) => keepsAllIn(tenantId, policy, other));
}

function keepsAllIn(tenantId: string | null, policy: Policy, other: Policy): boolean {
  const rules = [...policy.rules, ...other.rules].filter((rule) => (rule.tenantId ?? tenantId) === tenantId);
  // One type stands for each set of types that the rules can tell apart. NUL stands for any ending that no rule names.
  const names = new Set(['\0', ...rules.map(({ eventType = '\0' }) => eventType.replace(/\*$/, '\0'))]);

  function holdsForAll(field: RuleField, keeps: (ours?: RetentionRule, theirs?: RetentionRule) => boolean): boolean {
    const types = Array.from(names, (name) => ({
      mayBeRenamed: CATALOGUE_NAME.test(name.replace('\0', 'A')),
      ours: findRule(policy, field, tenantId, name),
      theirs: findRule(other, field, tenantId, name),
    }));
    return types.every((type) =>
      (type.mayBeRenamed ? types : [type]).every(({ ours, theirs }) =>
        keeps(decidingRule(policy, type.ours, ours), decidingRule(other, type.theirs, theirs)),
      ),
    );
  }

  const keepsAsLong = holdsForAll('months', (ours, theirs) =>
    [false, true].every(
      (isCloudEvent) => monthsUnder(policy, ours, isCloudEvent) >= monthsUnder(other, theirs, isCloudEvent),
    ),
  );
  // Annals' own rows are not erasable unless a rule says so, and all others are.
  const erasesNoMore = holdsForAll('erasable', (ours, theirs) =>
    [false, true].every((byDefault) => !(ours?.erasable ?? byDefault) || (theirs?.erasable ?? byDefault)),
  );
  return keepsAsLong && erasesNoMore;
}

/** Months since the year 0, in UTC. */
export function monthOf(time: number): number {
  const date = new Date(time);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export const startOfMonth = (month: number): number => Date.UTC(Math.floor(month / 12), month % 12);

/** As `2026-09`. */
export const nameOfMonth = (month: number): string => new Date(startOfMonth(month)).toISOString().slice(0, 7);

/** A row is kept to the end of the month in which its retention runs out. */
export const isExpired = (occurredAt: number, months: number, thisMonth: number): boolean =>
  monthOf(occurredAt) + months < thisMonth;
