// What the rules say of a stored copy, as SQL: whether it has expired, is held, is retained, or names a person.
import { CLOUDEVENTS_MONTHS, type Filters, type Policy, type RetentionRule } from '@annals/record';
import { Literals, type Parameters } from '../clickhouse/parameters.ts';
import { clausesOf, hasType } from '../reads/filters.ts';
import type { Among } from './leaves.ts';

export const MONTH = '(toYear(occurred_at) * 12 + toMonth(occurred_at) - 1)';

export interface Rules {
  policies: readonly Policy[];
  holds: readonly Filters[];
  /** The CloudEvents `source` of Annals' own events. */
  ownSource: string;
}

export interface Person {
  /** Any of these, as `actorId`, `actorEmail` or `dataSubjectId`. */
  ids: readonly string[];
  /** `null` for every tenant. */
  tenantId: string | null;
}

const inline = new Literals();

/** The filters that can tell the rows of one bulk event apart. */
const OF_ONE_ENTITY = ['resourceId', 'changedField', 'q'] as const;
/** The row id in a `truncationMarker`. */
const CARRIER = String.raw`^\{"_truncated":true,"bytes":\d+,"rowId":"(\w{8}(?:-\w{4}){3}-\w{12})"\}$`;

function firstStated(rules: readonly RetentionRule[], field: 'months' | 'erasable', or: string): string {
  const branches = rules.flatMap(({ tenantId, eventType, [field]: value }) => {
    if (value === undefined) return [];
    const tenant = tenantId === undefined ? 'true' : `tenant_id = ${inline.text(tenantId)}`;
    return `${tenant} AND (${eventType === undefined ? 'true' : hasType([eventType], inline)}), ${Number(value)}`;
  });
  return branches.length > 0 ? `multiIf(${branches}, ${or})` : or;
}

/** The copy that an ingestor reads from NATS may be the first to arrive. */
const isOwn = ({ ownSource }: Rules, bound: Parameters): string =>
  `(channel = 'annals' OR (format = 'cloudevents' AND producer = ${bound.text(ownSource)}))`;

export const expiredBy =
  ({ policies }: Rules, thisMonth: number): Among =>
  () => {
    const months = policies.map(({ rules, months }) => firstStated(rules, 'months', `${Number(months)}`));
    return `${MONTH} + greatest(if(format = 'cloudevents', ${CLOUDEVENTS_MONTHS}, 0), ${months}) < ${thisMonth}`;
  };

function passesAny(holds: readonly Filters[]): string {
  const each = holds.map((filters) => {
    const { ofRow, ofVersion } = clausesOf(filters, inline, { hidesReads: false });
    return ['true', ...ofRow, ...ofVersion].map((clause) => `(${clause})`).join(' AND ');
  });
  return ['false', ...each].map((clause) => `(${clause})`).join(' OR ');
}

/**
 * A bulk event's large payload is on its first row alone, so that row is held with any of the others. Those are looked
 * for `around` it, which may be any condition that all rows of one event meet alike.
 */
export const heldBy =
  ({ holds }: Rules, around: Among): Among =>
  (view, bound) => {
    const splitting = holds.filter((filters) => OF_ONE_ENTITY.some((name) => filters[name]));
    if (splitting.length === 0) return passesAny(holds);
    return `${passesAny(holds)} OR id IN (
      SELECT toFixedString(unhex(replaceAll(extract(payload, ${inline.text(CARRIER)}), '-', '')), 16) FROM ${view.rows}
      WHERE (${around(view, bound)}) AND entity_count > 1 AND (${passesAny(splitting)}))`;
  };

export const retainedBy =
  (rules: Rules): Among =>
  (_, bound) =>
    rules.policies
      .map((policy) => `NOT (${firstStated(policy.rules, 'erasable', `NOT ${isOwn(rules, bound)}`)})`)
      .join(' OR ');

export const inTenantOf = ({ tenantId }: Person, bound: Parameters): string =>
  tenantId === null ? 'true' : `tenant_id = ${bound.text(tenantId)}`;

/** Annals' own rows name a person also in the filters of a read, an export or a hold. */
export const naming =
  (person: Person, rules: Rules): Among =>
  (_, bound) => {
    const ids = bound.texts(person.ids);
    const addresses = bound.texts(person.ids.map((id) => id.toLowerCase()));
    const quoted = bound.texts(person.ids.map((id) => JSON.stringify(id)));
    return `${inTenantOf(person, bound)} AND (actor_id IN ${ids} OR data_subject_id IN ${ids} OR lowerUTF8(actor_email) IN ${addresses}
      OR (${isOwn(rules, bound)} AND multiSearchAny(payload, ${quoted})))`;
  };

/** Every version, at any time, of the rows of which one meets the condition. */
export const underIdsOf =
  (among: Among): Among =>
  (view, bound) =>
    `id IN (SELECT id FROM ${view.rows} WHERE ${among(view, bound)})`;
