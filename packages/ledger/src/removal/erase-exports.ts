// Finds the exports that contain a person, and withdraws them.
import type { Readable } from 'node:stream';
import { exportFileName, type FileStore, removeAttempts } from '@annals/files';
import { filterParameters, hasIdAsWord, isEmailAddress, parseExportFilters } from '@annals/filter';
import {
  type ExportJob,
  listExports,
  type Person,
  type RemovalRules,
  selectErasable,
  withdrawExport,
} from '@annals/store';
import type { Period } from '@annals/tlog';
import type { LedgerParts } from '../parts.ts';
import { overlaps } from '../period.ts';

const EXPORTS_PER_PAGE = 1000;
const ERASED = '[ERASED]';
/** Takes the place of an erased value in the `ip` filter, which must remain an address. */
const UNSPECIFIED_ADDRESS = '::';

export interface ExportSearchDependencies extends Pick<LedgerParts, 'ledger' | 'postgres' | 'openView'> {
  files: FileStore;
}

/** Whether the file has one of the ids as a whole JSON string. */
async function containsAnyId(file: Readable, ids: readonly string[]): Promise<boolean> {
  const patterns = ids.map((id) => new RegExp(RegExp.escape(JSON.stringify(id)), isEmailAddress(id) ? 'iu' : 'u'));
  // An id may be split between two chunks, so the end of each chunk is searched again with the next one.
  const overlap = Math.max(...ids.map((id) => JSON.stringify(id).length));
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of file) {
    text = text.slice(-overlap) + decoder.decode(chunk, { stream: true });
    if (patterns.some((pattern) => pattern.test(text))) return true;
  }
  return false;
}

/**
 * Whether an export may contain a row of the person that retention has removed since. ClickHouse no longer has such a
 * row, so only the export's file can tell. `expiries` are retention's removals, and `at` is when each was committed.
 */
export async function mayContainExpiredRow(
  files: FileStore,
  job: ExportJob,
  person: Person,
  expiries: readonly (Period & { at: number })[],
): Promise<boolean> {
  const coversTenant = person.tenantId === null || (job.tenantId ?? person.tenantId) === person.tenantId;
  const predatesExpiry = expiries.some(
    (expiry) => expiry.at > job.requestedAt.getTime() && overlaps(expiry, parseExportFilters(job)),
  );
  if (job.status !== 'completed' || job.swept || !coversTenant || !predatesExpiry) return false;
  const file = await files.read(exportFileName(job, job.attempt));
  // Postgres says that the file exists. If we can't find it, this process may have the wrong folder or bucket, and we
  // must not conclude that the person is absent.
  return file === null || containsAnyId(file, person.ids);
}

/** Returns the ids of the exports that were given an erasable row of the person, even if their files have expired. */
export async function findExportsWithPerson(
  { ledger, postgres, openView, files }: ExportSearchDependencies,
  person: Person,
  rules: RemovalRules,
  signal: AbortSignal,
): Promise<string[]> {
  const expiries = [...(await ledger.current()).state.removals.values()].filter(({ cause }) => cause === 'expiry');
  const found: string[] = [];
  for (let after: string | undefined, isLastPage = false; !isLastPage; ) {
    const page = await listExports(postgres, { tenantId: null, after, limit: EXPORTS_PER_PAGE });
    [after, isLastPage] = [page.at(-1)?.id, page.length < EXPORTS_PER_PAGE];
    const started = page.filter(({ attempt }) => attempt > 0);
    const selections = started.map((job) => ({
      filters: { ...parseExportFilters(job), ...(job.tenantId !== null && { tenantId: [job.tenantId] }) },
      until: job.completedAt?.getTime() ?? null,
    }));
    const hasStoredRow = await selectErasable(openView(signal), person, rules, selections);
    for (const [index, job] of started.entries())
      if (hasStoredRow[index] || (await mayContainExpiredRow(files, job, person, expiries))) found.push(job.id);
  }
  return found;
}

/**
 * Replaces the person's ids in an export's filters, which are JSON. The result must still parse as filters, so a fixed
 * choice such as an `actorType` stays even if it equals an id. The tenant stays too.
 */
export function erasePersonFromFilters({ ids }: Person, filters: string): string {
  const entries = Object.entries(JSON.parse(filters)).map(([name, given]) => {
    const hasPersonId = (text: string): boolean =>
      name === 'q' ? hasIdAsWord(text, ids) : ids.some((id) => id.toLowerCase() === text.toLowerCase());
    const replacement = name === 'ip' ? UNSPECIFIED_ADDRESS : ERASED;
    const erase = (value: unknown): unknown => (hasPersonId(String(value)) ? replacement : value);
    const erased = Array.isArray(given) ? given.map(erase) : erase(given);
    return [name, name !== 'tenantId' && filterParameters.safeParse({ [name]: erased }).success ? erased : given];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

/** Deletes the exports' files, and erases the person from their filters. An export that hasn't finished starts again. */
export async function withdrawExports(
  { postgres, files }: Pick<ExportSearchDependencies, 'postgres' | 'files'>,
  exportIds: readonly string[],
  person: Person,
  erasureId: string,
): Promise<void> {
  for (const id of exportIds) {
    for (const job of await listExports(postgres, { tenantId: null, id, limit: 1 })) {
      const filters = erasePersonFromFilters(person, job.filters);
      const lastAttempt = await withdrawExport(postgres, id, erasureId, filters === job.filters ? null : filters);
      await removeAttempts(files, job, lastAttempt);
    }
  }
}
