import { monthOf } from '@annals/record';
import { dueMonths } from '@annals/store';
import { sweepStragglers } from './erasure.ts';
import { expire } from './expiry.ts';
import type { Sweeper } from './sweep.ts';

export async function runRetention(sweeper: Sweeper): Promise<object> {
  const { ledger, job, signal } = sweeper;
  await sweepStragglers(sweeper);
  const thisMonth = monthOf(Date.now());
  const dueNow = async (): ReturnType<typeof dueMonths> =>
    dueMonths(ledger.view(signal), ledger.rulesIn((await ledger.current()).state), thisMonth);
  let months = await dueNow();
  let unverified = 0;
  if (months.some(({ rows }) => rows > 0)) {
    for (const { month, rows } of months) if (rows > 0) unverified += await expire(sweeper, month, thisMonth);
    months = await dueNow();
  }
  // An earlier attempt may have removed some.
  const removals = [...(await ledger.current()).state.removals.values()].filter((removal) => removal.job === job);
  return {
    rows: removals.reduce((sum, { rows }) => sum + rows, 0),
    held: months.reduce((sum, { held }) => sum + held, 0),
    unverified,
  };
}
