import { matchesSearch } from '../search/memory.ts';
import { compileSearch } from '../search/sql.ts';
import { SEARCHED_JSON_FACTS, SEARCHED_TEXT_FACTS } from '../search/words.ts';
import type { Comparison } from './comparison.ts';

/** The row has every word of this search. `search/words.ts` defines what a word is. */
export const hasAllWords: Comparison<string> = {
  columns: [...SEARCHED_TEXT_FACTS, ...SEARCHED_JSON_FACTS],
  compile: (searches, params, rowWords) =>
    searches.map((search) => `(${compileSearch(search, params, rowWords)})`).join(' OR '),
  matches: ({ id, facts }, search) => matchesSearch(id, facts, search),
};
