import { MIB, OUTBOX_TABLE } from '@annals/record';
import { getTlsOptions, type Settings } from '@annals/runtime';
import postgres from 'postgres';
import { DRIVER_OPTIONS } from '../postgres/driver.ts';
import { Claim } from './claim.ts';

/** A `text` may hold a gigabyte, which no dead letter could. An entry past this is left where it is. */
export const MOVABLE_BYTES: number = 32 * MIB;
const SILENT_SECONDS = 30;
/** Counting further would weigh on the publisher's database, so a longer backlog is told from its ids. */
const COUNTED_ENTRIES = 100_000;

export interface Census {
  entries: number;
  /** The id of the first entry that is too large to move. */
  immovable: string | null;
}

/** The table's name as SQL. The setting's rule lets no quote into the schema. */
export function outboxTableOf({ ANNALS_OUTBOX_SCHEMA: schema }: Settings): string {
  return schema ? `"${schema}".${OUTBOX_TABLE}` : OUTBOX_TABLE;
}

/** The table `audit_outbox` in a publisher's Postgres. Its calls fail with the driver's own errors. */
export class Outbox implements AsyncDisposable {
  readonly #pool: postgres.Sql;
  readonly #table: string;

  /** Each open claim takes a connection, and one more is kept for everything else. */
  constructor(settings: Settings, claims = 0) {
    const tls = getTlsOptions('OUTBOX', settings);
    const limits = { max: claims + 1, query_timeout: SILENT_SECONDS };
    this.#pool = postgres(settings.ANNALS_OUTBOX_URL ?? '', { ...DRIVER_OPTIONS, ...limits, ...(tls && { ssl: tls }) });
    this.#table = outboxTableOf(settings);
  }

  /** Does to no row what draining does, and so fails as that would. */
  async check(): Promise<void> {
    const table = this.#pool.unsafe(this.#table);
    await this.#pool`SELECT id + 0, entry, date_part('epoch', created_at) FROM ${table} WHERE false FOR UPDATE`;
    await this.#pool`DELETE FROM ${table} WHERE false`;
  }

  /** Whether row-level security applies, which hides entries without an error. */
  async isFiltered(): Promise<boolean> {
    const [row] = await this.#pool`SELECT row_security_active(${this.#table}::text) AS active`;
    return row?.active === true;
  }

  async census(): Promise<Census> {
    const table = this.#pool.unsafe(this.#table);
    const [{ entries, immovable }] = await this.#pool<[{ entries: string; immovable: string | null }]>`
      SELECT min(id) FILTER (WHERE octet_length(entry::text) > ${MOVABLE_BYTES})::text AS immovable,
        CASE WHEN count(*) < ${COUNTED_ENTRIES} THEN count(*)
          ELSE (SELECT max(id) - min(id) + 1 FROM ${table}) END AS entries
      FROM (SELECT id, entry FROM ${table} ORDER BY id LIMIT ${COUNTED_ENTRIES}) AS counted`;
    return { entries: Number(entries), immovable };
  }

  /** Locks the oldest entries that no one else has. Ids commit out of order, so it always looks from the start. */
  claim(most: number, seconds: number): Promise<Claim> {
    return Claim.open(this.#pool, this.#table, { entries: most, entryBytes: MOVABLE_BYTES, seconds });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#pool.end({ timeout: 1 });
  }
}
