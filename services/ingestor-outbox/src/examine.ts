import { OUTBOX_TABLE } from '@annals/record';
import { type Finding, fault, fine, Outage, risk, type Settings, tlsFor } from '@annals/runtime';
import { Outbox } from '@annals/store/outbox';
import { explain, FILTERED, immovable, troubleOf } from './faults.ts';

export async function examineOutbox(settings: Settings): Promise<Finding[]> {
  try {
    await using outbox = new Outbox(settings.ANNALS_OUTBOX_URL ?? '', tlsFor('OUTBOX', settings));
    await outbox.check();
    const census = await outbox.census();
    const stuck = census.immovable === null ? null : immovable(census.immovable);
    return [
      fine(`Table ${OUTBOX_TABLE} can be drained. Entries in it: ${census.entries}`),
      ...(stuck ? [fault(stuck.what, stuck.fix)] : []),
      ...((await outbox.isFiltered()) ? [risk(FILTERED.what, FILTERED.fix)] : []),
    ];
  } catch (error) {
    const trouble = troubleOf(error);
    if (trouble) return [fault(trouble.what, trouble.fix)];
    throw new Outage(explain(error));
  }
}
