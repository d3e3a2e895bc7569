// Keeps a flood of bad messages from becoming a flood of alerts, across all processes.
import { buildSuppressedAlertsEvent, type EventNames, type OwnEvent } from '@annals/own-events';
import type { Postgres, Transaction } from './connection.ts';
import { addOwnEvents } from './own-events.ts';

const ALERTS_PER_MINUTE = 60;

/**
 * Each of these dispositions has its own budget. An outage needs no budget, because it raises only two alerts: one when
 * it starts and one when it ends.
 */
type BudgetedDisposition = 'quarantined' | 'lost';

interface BudgetRow {
  raised: number;
  last_suppressed: string | null;
  is_over: boolean;
}

/**
 * Locks the budget, and returns how many more alerts it allows. If the budget's minute has ended, it starts a new
 * minute, after adding one summary alert for any alerts that were suppressed.
 */
async function lockBudget(sql: Transaction, names: EventNames, disposition: BudgetedDisposition): Promise<number> {
  const [budget] = await sql<BudgetRow[]>`
    INSERT INTO annals.alert_budgets AS known (disposition) VALUES (${disposition})
    ON CONFLICT (disposition) DO UPDATE SET raised = known.raised
    RETURNING raised, last_suppressed, began_at <= now() - interval '1 minute' AS is_over`;
  if (!budget?.is_over) return Math.max(ALERTS_PER_MINUTE - (budget?.raised ?? 0), 0);
  if (budget.last_suppressed) {
    await addOwnEvents(sql, [
      buildSuppressedAlertsEvent(names, JSON.parse(budget.last_suppressed), budget.raised - ALERTS_PER_MINUTE),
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
  disposition: BudgetedDisposition,
  causes: readonly Cause[],
  buildEvent: (cause: Cause) => OwnEvent,
): Promise<void> {
  if (causes.length === 0) return;
  const remaining = await lockBudget(sql, names, disposition);
  await addOwnEvents(sql, causes.slice(0, remaining).map(buildEvent));
  const lastSuppressed = causes.slice(remaining).at(-1);
  await sql`
    UPDATE annals.alert_budgets
    SET raised = raised + ${causes.length}, last_suppressed = ${lastSuppressed === undefined ? null : JSON.stringify(buildEvent(lastSuppressed))}
    WHERE disposition = ${disposition}`;
}

/** Adds the summary of suppressed alerts for each minute that has ended, unless a later alert already did that. */
export function reportSuppressedAlerts(postgres: Postgres, names: EventNames): Promise<void> {
  return postgres.transaction(async (sql) => {
    const ended = await sql<{ disposition: BudgetedDisposition }[]>`
      SELECT disposition FROM annals.alert_budgets
      WHERE last_suppressed IS NOT NULL AND began_at <= now() - interval '1 minute' ORDER BY disposition`;
    for (const { disposition } of ended) await lockBudget(sql, names, disposition);
  });
}
