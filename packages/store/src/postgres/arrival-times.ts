import { fromUuid } from '@annals/record';
import type { Postgres } from './connection.ts';

/**
 * Assigns a time to rows whose message has none. The first caller to claim a row id, in any process, sets its time.
 * Claims are deleted after a day, since by then the stored row itself records the time.
 */
export function claimArrivalTimes(postgres: Postgres, ids: readonly string[], now: Date): Promise<Map<string, number>> {
  return postgres.transaction(async (sql) => {
    await sql`DELETE FROM annals.arrival_times WHERE row_id IN (
      SELECT row_id FROM annals.arrival_times WHERE arrived_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED)`;
    const claims = await sql<{ row_id: string; arrived_at: Date }[]>`
      INSERT INTO annals.arrival_times AS known (row_id, arrived_at)
      SELECT DISTINCT id::uuid, ${now.toISOString()}::text::timestamptz FROM string_to_table(${ids.join()}, ',') AS id
      ORDER BY 1
      ON CONFLICT (row_id) DO UPDATE SET arrived_at = known.arrived_at
      RETURNING row_id, arrived_at`;
    return new Map(claims.map((claim) => [fromUuid(claim.row_id) ?? '', claim.arrived_at.getTime()]));
  });
}

export async function deleteArrivalTimes(postgres: Postgres, ids: readonly string[]): Promise<void> {
  await postgres.transaction(
    (sql) => sql`DELETE FROM annals.arrival_times WHERE row_id = ANY (string_to_array(${ids.join()}, ',')::uuid[])`,
  );
}
