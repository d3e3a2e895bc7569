// How long rows are kept, and which can't be erased. `store/src/ledger/verdicts.ts` says the same in SQL.
import { matchesType } from './filters.ts';
import type { Format } from './record.ts';

/** The platform that publishes CloudEvents must keep them seven years. */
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
  months: number;
  rules: RetentionRule[];
}

interface Kind {
  tenantId: string | null;
  eventType: string;
}

function stated<Field extends 'months' | 'erasable'>({ rules }: Policy, row: Kind, field: Field): RetentionRule[Field] {
  return rules.find(
    (rule) =>
      rule[field] !== undefined &&
      (rule.tenantId === undefined || rule.tenantId === row.tenantId) &&
      (rule.eventType === undefined || matchesType(rule.eventType, row.eventType)),
  )?.[field];
}

const monthsUnder = (policy: Policy, row: Kind): number => stated(policy, row, 'months') ?? policy.months;

/** The longest that any of the policies keeps it. */
export function retentionMonths(policies: readonly Policy[], format: Format, row: Kind): number {
  let months = format === 'cloudevents' ? CLOUDEVENTS_MONTHS : 0;
  for (const policy of policies) months = Math.max(months, monthsUnder(policy, row));
  return months;
}

/** Whether no row would go sooner under one policy than under the other, or be erasable only there. */
export function keepsAllOf(policy: Policy, other: Policy): boolean {
  const tenants = new Set([null, ...[...policy.rules, ...other.rules].map(({ tenantId = null }) => tenantId)]);
  return tenants.values().every((tenantId) => {
    const narrowed = ({ months, rules }: Policy): Policy => ({
      months,
      rules: rules.filter((rule) => (rule.tenantId ?? tenantId) === tenantId),
    });
    return keepsAllIn(tenantId, narrowed(policy), narrowed(other));
  });
}

function keepsAllIn(tenantId: string | null, policy: Policy, other: Policy): boolean {
  const rules = [...policy.rules, ...other.rules];
  // NUL stands for any ending that no rule names.
  const types = new Set(['\0', ...rules.map(({ eventType = '\0' }) => eventType.replace(/\*$/, '\0'))]);
  // Annals' own rows are not erasable unless a rule says so, and all others are.
  const isErasable = (under: Policy, row: Kind, isOwn: boolean): boolean => stated(under, row, 'erasable') ?? !isOwn;
  return types.values().every((eventType) => {
    const row = { tenantId, eventType };
    const opens = [false, true].some((isOwn) => isErasable(policy, row, isOwn) && !isErasable(other, row, isOwn));
    return monthsUnder(policy, row) >= monthsUnder(other, row) && !opens;
  });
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
