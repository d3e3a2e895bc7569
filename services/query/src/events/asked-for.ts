import { type Call, Problem } from '@annals/http';
import { fromUuid } from '@annals/record';
import { type LedgerView, type Version, versionsOfRow } from '@annals/store';
import type { AuditedReader } from '../audited-reader.ts';

/** Reads the versions of the row that the path names, the one that readers get first, and makes something of them. */
export async function withRowAskedFor<T>(
  room: AuditedReader,
  call: Call,
  work: (versions: Version[], all: LedgerView) => T | Promise<T>,
): Promise<T> {
  const id = fromUuid(call.subject);
  if (!id) throw new Problem(404, "A row's id is a UUID. To find a publisher's id, list with ?eventId=");
  const found = await room.read(
    call,
    {},
    async (view, all) => {
      const versions = await versionsOfRow(view, id);
      return versions[0] && { tenantId: versions[0].facts.tenantId, made: await work(versions, all) };
    },
    { tenantOf: (result) => result?.tenantId ?? null },
  );
  if (!found) throw new Problem(404, "No row has this id. To find a publisher's id, list with ?eventId=");
  return found.made;
}
