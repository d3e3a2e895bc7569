import type { Postgres } from './connection.ts';
import { type LetterFilters, type LetterPage, type LetterSummary, listDeadLetters } from './dead-letters.ts';

const PAGE_SIZE = 1000;

export type LetterPageRequest = Omit<LetterPage, 'order'>;

/**
 * Yields the matching dead letters page by page, oldest first. Without a `status` filter, it yields the open ones. Dead
 * letters that arrive after it has started are skipped, so that the iteration always ends.
 */
export async function* inSteps<Item extends LetterSummary>(
  postgres: Postgres,
  filters: LetterFilters,
  read: (page: LetterPageRequest) => Promise<Item[]>,
): AsyncGenerator<Item[]> {
  const withStatus = { ...filters, status: filters.status ?? ['open'] };
  const [newest] = await listDeadLetters(postgres, { filters: withStatus, order: 'desc', limit: 1 });
  if (!newest) return;
  const page: LetterPageRequest = { filters: { ...withStatus, to: newest.failedAt.getTime() + 1 }, limit: PAGE_SIZE };
  for (;;) {
    const deadLetters = await read(page);
    const last = deadLetters.at(-1);
    if (!last) return;
    yield deadLetters;
    page.after = { failedAt: last.failedAt.getTime(), id: last.id };
  }
}
