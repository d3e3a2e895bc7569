import { type Finding, fault, Outage, ok, risk, type Settings } from '@annals/runtime';
import { Outbox, outboxTableOf } from '@annals/store/outbox';
import { explain, filtered, immovable, troubleOf } from './faults.ts';

export async function examineOutbox(settings: Settings): Promise<Finding[]> {
  try {
    await using outbox = new Outbox(settings);
    await outbox.check();
    const census = await outbox.census();
    const stuck = census.immovable === null ? null : immovable(census.immovable);
    const hidden = (await outbox.isFiltered()) ? filtered(settings) : null;
    return [
      ok(`Table ${outboxTableOf(settings)} can be drained. Entries in it: ${census.entries}`),
      ...(stuck ? [fault(stuck.what, stuck.fix)] : []),
      ...(hidden ? [risk(hidden.what, hidden.fix)] : []),
    ];
  } catch (error) {
    const trouble = troubleOf(error, settings);
    if (trouble) return [fault(trouble.what, trouble.fix)];
    throw new Outage(explain(error, settings));
  }
}
