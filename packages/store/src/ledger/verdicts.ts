// What the rules say of a stored copy, as SQL: whether it has expired, is held, is retained, or names a person.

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
import { CLOUDEVENTS_MONTHS, isFormat1Policy, type Policy } from '@annals/record';
import { Literals, type Parameters } from '../clickhouse/parameters.ts';
import type { Among } from './leaves.ts';

export const MONTH = '(toYear(occurred_at) * 12 + toMonth(occurred_at) - 1)';

export interface Rules {
  policies: readonly Policy[];
  holds: readonly Filters[];
  /** The CloudEvents `source` of Annals' own events. */
  ownSource: string;
}

export type { Person };

const inline = new Literals();

/** The row id in a `truncationMarker`. */
const CARRIER = String.raw`^\{"_truncated":true,"bytes":\d+,"rowId":"(\w{8}(?:-\w{4}){3}-\w{12})"\}$`;

function firstStated(policy: Policy, field: 'months' | 'erasable', or: string): string {
  const typeField = isFormat1Policy(policy) ? 'storedEventType' : 'eventType';
  const branches = policy.rules.flatMap(({ tenantId, eventType, [field]: value }) => {
    if (value === undefined) return [];
    const tenantTest = compileTree(buildTenantTree(tenantId ?? null), inline);
    const typeTest = eventType === undefined ? 'true' : compileTree(fieldMatches(typeField, [eventType]), inline);
    return `${tenantTest} AND (${typeTest}), ${Number(value)}`;
  });
  return branches.length > 0 ? `multiIf(${branches}, ${or})` : or;
}

/** The copy that an ingestor reads from NATS may be the first to arrive. */
const isOwn = ({ ownSource }: Rules, bound: Parameters): string =>
  `(channel = 'annals' OR (format = 'cloudevents' AND producer = ${bound.text(ownSource)}))`;

function monthsUnder(policy: Policy): string {
  const forCloudEvents = (months: number, otherwise: number): string =>
    `if(format = 'cloudevents', ${Number(months)}, ${Number(otherwise)})`;
  const months = firstStated(
    policy,
    'months',
    forCloudEvents(policy.cloudEventsMonths ?? policy.months, policy.months),
  );
  return isFormat1Policy(policy) ? `greatest(${months}, ${forCloudEvents(CLOUDEVENTS_MONTHS, 0)})` : months;
}

export const expiredBy =
  (rules: Rules, thisMonth: number): Among =>
  () => {
    const minimum = `if(${isOwn(rules, inline)}, ${CLOUDEVENTS_MONTHS}, 0)`;
    return `${MONTH} + greatest(${minimum}, ${rules.policies.map(monthsUnder)}) < ${thisMonth}`;
  };

/**
 * The rules for erasing this person. A hold that names one of their ids keeps all of their rows, whatever its other
 * filters say. Only its tenants still limit it, because ids belong to a tenant and so may the admin who placed it.
 */
export function rulesForErasing(person: Person, rules: Rules): Rules {
  const holds = rules.holds.map((hold) => (isAboutPerson(hold, person) ? { tenantId: hold.tenantId } : hold));
  return { ...rules, holds };
}

/**
 * A bulk event's large payload is on its first row alone, so that row is held with any of the others. Those are looked
 * for `around` it, which may be any condition that all rows of one event meet alike.
 */
export const heldBy =
  ({ holds }: Rules, around: Among): Among =>
  (view, bound) => {
    const trees = holds.map(buildFilterTree);
    const matchesAnyHold = compileAnyTree(trees, inline);
    // Only these holds can cover some rows of a bulk event and not others.
    const splitting = trees.filter((tree) => listColumns(tree).some(isEntityColumn));
    if (splitting.length === 0) return matchesAnyHold;
    return `${matchesAnyHold} OR id IN (
      SELECT toFixedString(unhex(replaceAll(extract(payload, ${inline.text(CARRIER)}), '-', '')), 16) FROM ${view.rows}
      WHERE (${around(view, bound)}) AND entity_count > 1 AND (${compileAnyTree(splitting, inline)}))`;
  };

export const retainedBy =
  (rules: Rules): Among =>
  (_, bound) =>
    rules.policies
      .map((policy) => `NOT (${firstStated(policy, 'erasable', `NOT ${isOwn(rules, bound)}`)})`)
      .join(' OR ');

export const inTenantOf = ({ tenantId }: Person, bound: Parameters): string =>
  compileTree(buildTenantTree(tenantId), bound);

/** SQL for whether a column of JSON has one of the person's ids as a whole string. */
export function quotesAnyId(column: string, { ids }: Person, bound: Parameters): string {
  const quoted = (some: readonly string[]): string[] => some.map((id) => JSON.stringify(id));
  const exactly = `multiSearchAny(${column}, ${bound.texts(quoted(ids))})`;
  const addresses = ids.filter(isEmailAddress);
  if (addresses.length === 0) return exactly;
  return `(${exactly} OR multiSearchAny(lowerUTF8(${column}), ${bindLowerCased(quoted(addresses), bound)}))`;
}

/** Annals' own rows name a person also in the filters of a read, an export or a hold. */
export const naming =
  (person: Person, rules: Rules): Among =>
  (_, bound) =>
    `${inTenantOf(person, bound)} AND ((${compileTree(buildPersonTree(person), bound)})
      OR (${isOwn(rules, bound)} AND ${quotesAnyId('payload', person, bound)}))`;

/** Every version, at any time, of the rows of which one meets the condition. */
export const underIdsOf =
  (among: Among): Among =>
  (view, bound) =>
    `id IN (SELECT id FROM ${view.rows} WHERE ${among(view, bound)})`;
