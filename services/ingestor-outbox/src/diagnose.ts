// The checks that `annals doctor` runs on the outbox.
import { type Finding, fault, Outage, ok, risk, type Settings } from '@annals/runtime';
import { getOutboxTableName, Outbox } from '@annals/store/outbox';
import { describeOversizedEntry, describeRowSecurity, explainOutboxError, findKnownProblem } from './errors.ts';

export async function diagnoseOutbox(settings: Settings): Promise<Finding[]> {
  try {
    await using outbox = new Outbox(settings);
    await outbox.check();
    const backlog = await outbox.measureBacklog();
    const oversized = backlog.oversizedId === null ? null : describeOversizedEntry(backlog.oversizedId);
    const rowSecurity = (await outbox.hasRowSecurity()) ? describeRowSecurity(settings) : null;
    return [
      ok(`Table ${getOutboxTableName(settings)} can be drained. Entries in it: ${backlog.entries}`),
      ...(oversized ? [fault(oversized.what, oversized.fix)] : []),
      ...(rowSecurity ? [risk(rowSecurity.what, rowSecurity.fix)] : []),
    ];
  } catch (error) {
    const problem = findKnownProblem(error, settings);
    if (problem) return [fault(problem.what, problem.fix)];
    throw new Outage(explainOutboxError(error, settings));
  }
}
