import { columnOf } from './columns.ts';

export const MATCHED_FACTS = ['tenantId', 'eventId', 'eventType', 'actorId', 'resource', 'resourceId'] as const;

/** A row must pass every filter. Within one, it may have any of the values. */
export type Filters = {
  [Fact in (typeof MATCHED_FACTS)[number]]?: readonly string[] | undefined;
} & {
  /** Inclusive, in milliseconds since 1970. */
  from?: number | undefined;
  /** Exclusive. */
  to?: number | undefined;
};

/** The range of DateTime64. A time beyond it would wrap around. */
const EARLIEST = Date.UTC(1900, 0);
const LATEST = Date.UTC(2262, 0);

/** Builds a WHERE clause in which every value is a bound parameter. */
export class Conditions {
  readonly parameters: Record<string, unknown> = {};
  readonly #clauses: string[] = [];

  /** The placeholder for a value. */
  bind(type: string, value: unknown): string {
    const name = `p${Object.keys(this.parameters).length}`;
    this.parameters[name] = value;
    return `{${name}:${type}}`;
  }

  time(milliseconds: number): string {
    return `fromUnixTimestamp64Milli(${this.bind('Int64', Math.min(Math.max(milliseconds, EARLIEST), LATEST))}, 'UTC')`;
  }

  id(hex: string): string {
    return `toFixedString(unhex(${this.bind('String', hex)}), 16)`;
  }

  /** A set for `id IN`. */
  ids(hexes: readonly string[]): string {
    return `(SELECT toFixedString(unhex(arrayJoin(${this.bind('Array(String)', hexes)})), 16))`;
  }

  add(clause: string): this {
    this.#clauses.push(clause);
    return this;
  }

  get sql(): string {
    return this.#clauses.map((clause) => `(${clause})`).join(' AND ') || 'true';
  }
}

export function conditionsOf(filters: Filters): Conditions {
  const where = new Conditions();
  if (filters.from !== undefined) where.add(`occurred_at >= ${where.time(filters.from)}`);
  if (filters.to !== undefined) where.add(`occurred_at < ${where.time(filters.to)}`);
  for (const fact of MATCHED_FACTS) {
    const values = filters[fact];
    if (!values) continue;
    const column = columnOf(fact);
    const prefixes = fact === 'eventType' ? values.filter((value) => value.endsWith('*')) : [];
    const alternatives = [
      `${column} IN ${where.bind('Array(String)', values)}`,
      ...prefixes.map((prefix) => `startsWith(${column}, ${where.bind('String', prefix.slice(0, -1))})`),
    ];
    where.add(alternatives.join(' OR '));
  }
  return where;
}
