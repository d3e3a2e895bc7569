import type { OwnEvent } from '@annals/own-events';
import type { Postgres } from './connection.ts';
import { addOwnEvents } from './own-events.ts';

/**
 * Records a read as an audit event, unless a read with the same digest was recorded in the last hour. Returns the
 * milliseconds until that read would be recorded again.
 */
export function recordRead(postgres: Postgres, digest: string, event: OwnEvent): Promise<number> {
  return postgres.transaction(async (sql) => {
    const recorded = await sql`
      INSERT INTO annals.recent_reads AS known (digest, recorded_until) VALUES (${digest}, now() + interval '1 hour')
      ON CONFLICT (digest) DO UPDATE SET recorded_until = excluded.recorded_until WHERE known.recorded_until <= now()
      RETURNING 1`;
    if (recorded.length > 0) await addOwnEvents(sql, [event]);
    const [remaining] =
      await sql`SELECT extract(epoch FROM recorded_until - now())::float8 AS seconds FROM annals.recent_reads WHERE digest = ${digest}`;
    return Math.floor((remaining?.seconds ?? 0) * 1000);
  });
}

export async function pruneReads(postgres: Postgres): Promise<void> {
  await postgres.transaction((sql) => sql`DELETE FROM annals.recent_reads WHERE recorded_until < now()`);
}
