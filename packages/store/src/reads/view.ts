import { buildReadTree, buildTenantTree, compileClauses, compileTree, type Filters } from '@annals/filter';
import { MIB } from '@annals/record';
import { Forbidden } from '@annals/runtime';
import type { ClickHouse, ReadLimits } from '../clickhouse/connection.ts';
import { Parameters } from '../clickhouse/parameters.ts';
import type { Month } from './windows.ts';

/** Refuses filters that name a tenant other than the one that a reader is limited to. */
export function checkTenant({ tenantId: wanted }: Filters, tenantId: string | null): void {
  if (tenantId !== null && wanted?.some((one) => one !== tenantId)) {
    throw new Forbidden('This token is bound to another tenant', 'tenantId');
  }
}

/**
 * The log as one reader may see it. Reads have no other way to ClickHouse, and reach what rows hold only
 * through `#from`, which is where the tenant limit is applied.
 */
export class View {
  readonly #clickhouse: ClickHouse;
  readonly #tenantId: string | null;
  readonly #limits: ReadLimits;
  /** Is told how many bytes of whole rows a read has fetched or is about to. It throws if there is no memory for them. */
  readonly claimMemory: (bytes: number) => void;

  constructor(
    clickhouse: ClickHouse,
    tenantId: string | null,
    limits: ReadLimits,
    claimMemory: (bytes: number) => void = () => {},
  ) {
    this.claimMemory = claimMemory;
    this.#clickhouse = clickhouse;
    this.#tenantId = tenantId;
    this.#limits = limits;
  }

  /** How much of whole rows one query can sort within its memory. */
  get bytesAtOnce(): number {
    return (this.#limits.megabytes * MIB) / 8;
  }

  /** `FROM … WHERE …` for what meets these clauses, whatever its type. */
  where(bound: Parameters, clauses: readonly string[]): string {
    return this.#from(bound, clauses, false);
  }

  /** `FROM … WHERE …` for the versions that pass the filters. One may be there several times. */
  matching(bound: Parameters, filters: Filters, more: readonly string[] = []): string {
    checkTenant(filters, this.#tenantId);
    const { rowClauses, versionClauses, needsFirstArrival } = compileClauses(buildReadTree(filters), bound);
    return this.#from(bound, [...rowClauses, ...versionClauses, ...more], needsFirstArrival);
  }

  /** `FROM … WHERE …` for every version of the rows of which any passes. One may be there several times. */
  fromAllVersions(bound: Parameters, filters: Filters, more: readonly string[] = []): string {
    return this.#from(bound, [...this.#rowsThatPass(bound, filters), ...more], false);
  }

  /** `FROM … WHERE …` for each of those rows once, as the version that readers get. */
  fromCurrentVersions(bound: Parameters, filters: Filters): string {
    const { rowClauses } = compileClauses(buildReadTree(filters), bound);
    // Few rows have revisions, and finding those is several times faster than choosing a version for every row.
    const repeated = `SELECT id ${this.where(bound, this.#rowsThatPass(bound, filters, 'id'))} GROUP BY id HAVING count() > 1`;
    const version = 'id, occurred_at, fingerprint';
    const superseded = `SELECT ${version} ${this.where(bound, [`id IN (${repeated})`, ...rowClauses])} GROUP BY ${version}
      ORDER BY min(received_at) DESC, fingerprint DESC LIMIT ${2 ** 32} OFFSET 1 BY id, occurred_at`;
    return this.#from(bound, [...this.#rowsThatPass(bound, filters), `(${version}) NOT IN (${superseded})`], true);
  }

  /** Where the rows of all tenants lie, to plan a read by and never to answer one. ClickHouse needn't read a row for it. */
  months(): Promise<Month[]> {
    return this.select<Month>(
      `SELECT toUnixTimestamp64Milli(min(occurred_at)), toUnixTimestamp64Milli(max(occurred_at)), count()
       FROM ${this.#clickhouse.database}.audit_events GROUP BY toYYYYMM(occurred_at)`,
      new Parameters(),
    );
  }

  /** The answer's rows, each as the list of its columns, as many at a time as have arrived. */
  stream<Row>(query: string, bound: Parameters): AsyncGenerator<Row[]> {
    return this.#clickhouse.read<Row>(query, bound.values, this.#limits);
  }

  async select<Row>(query: string, bound: Parameters): Promise<Row[]> {
    return (await Array.fromAsync(this.stream<Row>(query, bound))).flat(1) as Row[];
  }

  #rowsThatPass(bound: Parameters, filters: Filters, key = 'tenant_id, occurred_at, id'): string[] {
    checkTenant(filters, this.#tenantId);
    const { rowClauses, versionClauses } = compileClauses(buildReadTree(filters), bound);
    return versionClauses.length > 0
      ? [...rowClauses, `(${key}) IN (SELECT ${key} ${this.matching(bound, filters)})`]
      : rowClauses;
  }

  #from(bound: Parameters, clauses: readonly string[], merged: boolean): string {
    const limit = compileTree(buildTenantTree(this.#tenantId), bound);
    const all = [limit, ...clauses].map((clause) => `(${clause})`).join(' AND ');
    return `FROM ${this.#clickhouse.database}.audit_events ${merged ? 'FINAL' : ''} WHERE ${all}`;
  }
}
