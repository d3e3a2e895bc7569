// Which exports have held a person, and taking those back.
import type { Readable } from 'node:stream';
import { exportFileName, type Files, removeAttempts } from '@annals/files';
import { filterParameters, hasIdAsWord, isEmailAddress, parseExportFilters } from '@annals/filter';
import { type ExportJob, listExports, type Person, type Rules, selectErasable, withdrawExport } from '@annals/store';
import type { Ledger } from '../ledger.ts';
import { overlaps } from '../verify/verification.ts';

const EXPORTS_PER_PAGE = 1000;
const ERASED = '[ERASED]';
const NO_ADDRESS = '::';

/** Whether a file has one of the ids as a whole JSON string. */
async function quotesAnyId(file: Readable | null, ids: readonly string[]): Promise<boolean> {
  const patterns = ids.map((id) => new RegExp(RegExp.escape(JSON.stringify(id)), isEmailAddress(id) ? 'iu' : 'u'));
  const overlap = Math.max(...ids.map((id) => JSON.stringify(id).length));
  const decoder = new TextDecoder();
  let window = '';
  for await (const chunk of file ?? []) {
    window = window.slice(-overlap) + decoder.decode(chunk, { stream: true });
    if (patterns.some((pattern) => pattern.test(window))) return true;
  }
  return false;
}

/** The ids of the exports that were given a row of the person which is to go, also those whose files have expired. */
export async function exportsOf(
  ledger: Ledger,
  files: Files,
  person: Person,
  rules: Rules,
  signal: AbortSignal,
): Promise<string[]> {
  const expiries = [...(await ledger.current()).state.removals.values()].filter(({ cause }) => cause === 'expiry');
  const found: string[] = [];
  for (let after: string | undefined, isLast = false; !isLast; ) {
    const page = await listExports(ledger.stores.postgres, { tenantId: null, after, limit: EXPORTS_PER_PAGE });
    [after, isLast] = [page.at(-1)?.id, page.length < EXPORTS_PER_PAGE];
    const begun = page.filter(({ attempt }) => attempt > 0);
    const selections = begun.map((job) => ({
      filters: { ...parseExportFilters(job), ...(job.tenantId !== null && { tenantId: [job.tenantId] }) },
      until: job.completedAt?.getTime() ?? null,
    }));
    const answers = await selectErasable(ledger.view(signal), person, rules, selections);

    // Rows that have expired since can be found only in the file.
    async function hadExpiredRow(job: ExportJob): Promise<boolean> {
      const isOfTenant = person.tenantId === null || (job.tenantId ?? person.tenantId) === person.tenantId;
      const isOlder = expiries.some(
        (one) => one.at > job.requestedAt.getTime() && overlaps(one, parseExportFilters(job)),
      );
      if (job.status !== 'completed' || job.swept || !isOfTenant || !isOlder) return false;
      return quotesAnyId(await files.read(exportFileName(job, job.attempt)), person.ids);
    }
    for (const [at, job] of begun.entries()) if (answers[at] || (await hadExpiredRow(job))) found.push(job.id);
  }
  return found;
}

/** They must still read as filters, so a choice such as `actorType` stays, even if it is also the person's id. */
function filtersWithout({ ids }: Person, filters: string): string {
  const kept = Object.entries(JSON.parse(filters)).map(([name, given]) => {
    const isTheirs = (text: string): boolean =>
      name === 'q' ? hasIdAsWord(text, ids) : ids.some((id) => id.toLowerCase() === text.toLowerCase());
    const blank = (value: unknown): unknown =>
      isTheirs(String(value)) ? (name === 'ip' ? NO_ADDRESS : ERASED) : value;
    const blanked = Array.isArray(given) ? given.map(blank) : blank(given);
    return [name, name !== 'tenantId' && filterParameters.safeParse({ [name]: blanked }).success ? blanked : given];
  });
  return JSON.stringify(Object.fromEntries(kept));
}

/** Deletes their files, and takes the person out of their filters. One that hadn't finished begins again. */
export async function withdrawExports(
  ledger: Ledger,
  files: Files,
  ids: readonly string[],
  person: Person,
  erasure: string,
): Promise<void> {
  const { postgres } = ledger.stores;
  for (const id of ids) {
    for (const job of await listExports(postgres, { tenantId: null, id, limit: 1 })) {
      const filters = filtersWithout(person, job.filters);
      await removeAttempts(
        files,
        job,
        await withdrawExport(postgres, id, erasure, filters === job.filters ? null : filters),
      );
    }
  }
}
