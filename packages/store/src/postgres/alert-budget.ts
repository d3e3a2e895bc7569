// Keeps a flood of bad messages from becoming a flood of alerts, across all processes.
import { type EventNames, type OwnEvent, suppressedEvent } from '@annals/own-events';
import type { Postgres, Transaction } from './connection.ts';
import { addOwnEvents } from './own-events.ts';

const ALERTS_PER_MINUTE = 60;

/** Each has a budget of its own. An outage has only one alert for its start and one for its end, and needs none. */
type Budgeted = 'quarantined' | 'lost';

interface Budget {
  raised: number;
  last_suppressed: string | null;
  is_over: boolean;
}

/** Locks the budget. If its minute is over, one alert tells of those held back, and a new minute begins. */
async function budgetLeft(sql: Transaction, names: EventNames, disposition: Budgeted): Promise<number> {
  const [budget] = await sql<Budget[]>`
    INSERT INTO annals.alert_budgets AS known (disposition) VALUES (${disposition})
    ON CONFLICT (disposition) DO UPDATE SET raised = known.raised
    RETURNING raised, last_suppressed, began_at <= now() - interval '1 minute' AS is_over`;
  if (!budget?.is_over) return Math.max(ALERTS_PER_MINUTE - (budget?.raised ?? 0), 0);
  if (budget.last_suppressed) {
    await addOwnEvents(sql, [
      suppressedEvent(names, JSON.parse(budget.last_suppressed), budget.raised - ALERTS_PER_MINUTE),
    ]);
  }
  await sql`
    UPDATE annals.alert_budgets SET began_at = now(), raised = 0, last_suppressed = NULL WHERE disposition = ${disposition}`;
  return ALERTS_PER_MINUTE;
}

/** Raises an alert for each cause that the budget allows, and counts the rest. */
export async function raiseAlerts<Cause>(
  sql: Transaction,
  names: EventNames,
  disposition: Budgeted,
  causes: readonly Cause[],
  eventOf: (cause: Cause) => OwnEvent,
): Promise<void> {
  if (causes.length === 0) return;
  const left = await budgetLeft(sql, names, disposition);
  await addOwnEvents(sql, causes.slice(0, left).map(eventOf));
  const last = causes.slice(left).at(-1);
  await sql`
    UPDATE annals.alert_budgets
    SET raised = raised + ${causes.length}, last_suppressed = ${last === undefined ? null : JSON.stringify(eventOf(last))}
    WHERE disposition = ${disposition}`;
}

/** Tells of the alerts that were held back in a minute that is over, where no later alert has done so. */
export function tellOfSuppressed(postgres: Postgres, names: EventNames): Promise<void> {
  return postgres.transaction(async (sql) => {
    const over = await sql<{ disposition: Budgeted }[]>`
      SELECT disposition FROM annals.alert_budgets
      WHERE last_suppressed IS NOT NULL AND began_at <= now() - interval '1 minute' ORDER BY disposition`;
    for (const { disposition } of over) await budgetLeft(sql, names, disposition);
  });
}
