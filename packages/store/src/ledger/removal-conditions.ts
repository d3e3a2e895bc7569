// SQL conditions on a stored copy: whether it has expired, is held, is retained by a rule, or names a person.

import {
  bindLowerCased,
  buildFilterTree,
  buildPersonTree,
  buildTenantTree,
  compileAnyTree,
  compileTree,
  type Filters,
  fieldMatches,
  isAboutPerson,
  isEmailAddress,
  isEntityColumn,
  listColumns,
  type Person,
} from '@annals/filter';
import { CLOUDEVENTS_RETENTION_MONTHS, isFormat1Policy, type RetentionPolicy } from '@annals/record';
import { InlineParameters, type QueryParameters } from '../clickhouse/parameters.ts';
import type { RowCondition } from './leaves.ts';

/** A row's month number, which counts months since January of the year 0. */
export const MONTH = '(toYear(occurred_at) * 12 + toMonth(occurred_at) - 1)';

/** Everything that decides whether a row may be removed. */
export interface RemovalRules {
  policies: readonly RetentionPolicy[];
  holds: readonly Filters[];
  /** The CloudEvents `source` of Annals' own events. */
  ownSource: string;
}

export type { Person };

const inline = new InlineParameters();

/** Extracts, from a truncation marker, the id of the row that carries the event's payload. */
const PAYLOAD_ROW_ID = String.raw`^\{"_truncated":true,"bytes":\d+,"rowId":"(\w{8}(?:-\w{4}){3}-\w{12})"\}$`;

/** Builds SQL for the value of `field` in the first matching rule that sets it, or else for `fallback`. */
function compileFirstRule(policy: RetentionPolicy, field: 'months' | 'erasable', fallback: string): string {
  const typeField = isFormat1Policy(policy) ? 'storedEventType' : 'eventType';
  const branches = policy.rules.flatMap(({ tenantId, eventType, [field]: value }) => {
    if (value === undefined) return [];
    const tenantTest = compileTree(buildTenantTree(tenantId ?? null), inline);
    const typeTest = eventType === undefined ? 'true' : compileTree(fieldMatches(typeField, [eventType]), inline);
    return `${tenantTest} AND (${typeTest}), ${Number(value)}`;
  });
  return branches.length > 0 ? `multiIf(${branches}, ${fallback})` : fallback;
}

/**
 * Matches Annals' own events. The channel isn't enough, because the copy that an ingestor reads from NATS may be the
 * first to arrive.
 */
const isOwn = ({ ownSource }: RemovalRules, bound: QueryParameters): string =>
  `(channel = 'annals' OR (format = 'cloudevents' AND producer = ${bound.text(ownSource)}))`;

function compileMonths(policy: RetentionPolicy): string {
  const forCloudEvents = (months: number, otherwise: number): string =>
    `if(format = 'cloudevents', ${Number(months)}, ${Number(otherwise)})`;
  const months = compileFirstRule(
    policy,
    'months',
    forCloudEvents(policy.cloudEventsMonths ?? policy.months, policy.months),
  );
  return isFormat1Policy(policy) ? `greatest(${months}, ${forCloudEvents(CLOUDEVENTS_RETENTION_MONTHS, 0)})` : months;
}

export const expiredBy =
  (rules: RemovalRules, thisMonth: number): RowCondition =>
  () => {
    const minimum = `if(${isOwn(rules, inline)}, ${CLOUDEVENTS_RETENTION_MONTHS}, 0)`;
    return `${MONTH} + greatest(${minimum}, ${rules.policies.map(compileMonths)}) < ${thisMonth}`;
  };

/**
 * Returns the rules for erasing this person. A hold that names one of the person's ids keeps all of their rows,
 * whatever its other filters say. Only the hold's tenants still limit it, because ids belong to a tenant, and so may
 * the admin who placed the hold.
 */
export function rulesForErasing(person: Person, rules: RemovalRules): RemovalRules {
  const holds = rules.holds.map((hold) => (isAboutPerson(hold, person) ? { tenantId: hold.tenantId } : hold));
  return { ...rules, holds };
}

/**
 * Matches the rows that a hold covers. Only the first row of a bulk event carries a large payload, so that row is held
 * whenever another row of the event is. We look for those other rows within `scope`, a condition that must match either
 * all rows of an event or none.
 */
export const heldBy =
  ({ holds }: RemovalRules, scope: RowCondition): RowCondition =>
  (view, bound) => {
    const trees = holds.map(buildFilterTree);
    const matchesAnyHold = compileAnyTree(trees, inline);
    // Only these holds can cover some rows of a bulk event and not others.
    const splitting = trees.filter((tree) => listColumns(tree).some(isEntityColumn));
    if (splitting.length === 0) return matchesAnyHold;
    return `${matchesAnyHold} OR id IN (
      SELECT toFixedString(unhex(replaceAll(extract(payload, ${inline.text(PAYLOAD_ROW_ID)}), '-', '')), 16) FROM ${view.rows}
      WHERE (${scope(view, bound)}) AND entity_count > 1 AND (${compileAnyTree(splitting, inline)}))`;
  };

/** Matches the rows that a policy doesn't allow to be erased. By default, those are Annals' own events. */
export const retainedBy =
  (rules: RemovalRules): RowCondition =>
  (_, bound) =>
    rules.policies
      .map((policy) => `NOT (${compileFirstRule(policy, 'erasable', `NOT ${isOwn(rules, bound)}`)})`)
      .join(' OR ');

export const inPersonTenant = ({ tenantId }: Person, bound: QueryParameters): string =>
  compileTree(buildTenantTree(tenantId), bound);

/** Builds SQL for whether a JSON column has one of the person's ids as a whole string. */
export function quotesAnyId(column: string, { ids }: Person, bound: QueryParameters): string {
  const quoted = (some: readonly string[]): string[] => some.map((id) => JSON.stringify(id));
  const exactly = `multiSearchAny(${column}, ${bound.texts(quoted(ids))})`;
  const addresses = ids.filter(isEmailAddress);
  if (addresses.length === 0) return exactly;
  return `(${exactly} OR multiSearchAny(lowerUTF8(${column}), ${bindLowerCased(quoted(addresses), bound)}))`;
}

/**
 * Matches the rows that name the person. Annals' own rows can also name a person in the filters of a read, an export or
 * a hold.
 */
export const namingPerson =
  (person: Person, rules: RemovalRules): RowCondition =>
  (_, bound) =>
    `${inPersonTenant(person, bound)} AND ((${compileTree(buildPersonTree(person), bound)})
      OR (${isOwn(rules, bound)} AND ${quotesAnyId('payload', person, bound)}))`;

/** Matches every row and version, of any time, that shares its id with a row that meets the condition. */
export const sharingIdWith =
  (condition: RowCondition): RowCondition =>
  (view, bound) =>
    `id IN (SELECT id FROM ${view.rows} WHERE ${condition(view, bound)})`;
