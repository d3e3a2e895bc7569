import type { Postgres } from './connection.ts';
import {
  type DeadLetterFilters,
  type DeadLetterQuery,
  type DeadLetterSummary,
  listDeadLetters,
} from './dead-letters.ts';

const PAGE_SIZE = 1000;

export type DeadLetterPageRequest = Omit<DeadLetterQuery, 'order'>;

/**
 * Yields the matching dead letters page by page, oldest first. Without a `status` filter, it yields the open ones. Dead
 * letters that arrive after it has started are skipped, so that the iteration always ends.
 */
export async function* paginateDeadLetters<Item extends DeadLetterSummary>(
  postgres: Postgres,
  filters: DeadLetterFilters,
  read: (page: DeadLetterPageRequest) => Promise<Item[]>,
): AsyncGenerator<Item[]> {
  const withStatus = { ...filters, status: filters.status ?? ['open'] };
  const [newest] = await listDeadLetters(postgres, { filters: withStatus, order: 'desc', limit: 1 });
  if (!newest) return;
  const page: DeadLetterPageRequest = {
    filters: { ...withStatus, to: newest.failedAt.getTime() + 1 },
    limit: PAGE_SIZE,
  };
  for (;;) {
    const deadLetters = await read(page);
    const last = deadLetters.at(-1);
    if (!last) return;
    yield deadLetters;
    page.after = { failedAt: last.failedAt.getTime(), id: last.id };
  }
}
