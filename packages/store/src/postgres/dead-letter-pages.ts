import type { Postgres } from './connection.ts';
import { type LetterFilters, type LetterPage, type LetterSummary, listDeadLetters } from './dead-letters.ts';

const LETTERS_PER_STEP = 1000;

export type LetterPageRequest = Omit<LetterPage, 'order'>;

/** Goes through the letters that match, which are the open ones unless `status` is given, oldest first. Those that arrive meanwhile are left, so it ends. */
export async function* inSteps<Letter extends LetterSummary>(
  postgres: Postgres,
  filters: LetterFilters,
  read: (page: LetterPageRequest) => Promise<Letter[]>,
): AsyncGenerator<Letter[]> {
  const open = { ...filters, status: filters.status ?? ['open'] };
  const [newest] = await listDeadLetters(postgres, { filters: open, order: 'desc', limit: 1 });
  if (!newest) return;
  const page: LetterPageRequest = { filters: { ...open, to: newest.failedAt.getTime() + 1 }, limit: LETTERS_PER_STEP };
  for (;;) {
    const letters = await read(page);
    const last = letters.at(-1);
    if (!last) return;
    yield letters;
    page.after = { failedAt: last.failedAt.getTime(), id: last.id };
  }
}
