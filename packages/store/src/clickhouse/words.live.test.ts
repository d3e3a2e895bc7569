import { buildMarkClass, matchesSearch, TOO_MANY_MARKS } from '@annals/filter';
import { Annals, freshStores, lacks, native, times } from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

// Alternates two marks of different combining classes, which normalising has to sort.
const stacked = (count) => times(count, (at) => (at % 2 ? '\u0323' : '\u0301')).join('');

describe.skipIf(lacks('clickhouse', 'postgres'))('combining marks in a search', () => {
  const cleanUp = new AsyncDisposableStack();
  let stores;
  let annals;
  beforeAll(async () => {
    stores = cleanUp.use(await freshStores());
    annals = cleanUp.use(await Annals.ready({ ...stores.env, ANNALS_MAX_PAYLOAD_BYTES: '8000000' }));
  });
  afterAll(() => cleanUp.disposeAsync());

  // U+0345 has the highest combining class, so every other mark is sorted before it.
  test('include every code point that ClickHouse normalises to a mark, or to nothing', async () => {
    const missed = await stores.clickhouse(`
      WITH decodeXMLComponent(concat('&#', toString(number), ';')) AS one, normalizeUTF8NFKCCasefold(one) AS folded,
        folded = '' OR NOT startsWith(normalizeUTF8NFD(concat('\u0345', folded)), '\u0345') AS isSorted,
        normalizeUTF8NFKCCasefold(concat(one, one)) != concat(folded, folded) AS composesWithItself
      SELECT countIf(isSorted) > 4000 AS sawMarks,
        groupArrayIf(hex(number), NOT match(one, '${buildMarkClass('x').replaceAll('\\', '\\\\')}')) AS codePoints
      FROM numbers(0x80, 0x110000 - 0x80)
      WHERE number NOT BETWEEN 0xd800 AND 0xdfff AND (isSorted OR composesWithItself)`);
    expect(missed).toEqual([{ sawMarks: 1, codePoints: [] }]);
  });

  test('include every code point that Node normalises to a mark, or to nothing', () => {
    const mark = new RegExp(buildMarkClass('u'), 'u');
    const isSorted = (character) =>
      /\p{DI}/u.test(character) || !`\u0345${character}`.normalize('NFKD').startsWith('\u0345');
    const all = times(0x110000, (point) => String.fromCodePoint(point));
    expect(all.filter((character) => !mark.test(character) && isSorted(character))).toEqual([]);
  });

  test.each([
    ['500,000 accents', `zq${stacked(500_000)}x`, 'zqx', true],
    ['accents between invisible characters', `zq${'\u0301\u200b\u0323\u3164'.repeat(200_000)}x`, 'zqx', true],
    ['a run that ends just past a thousand', `zq${stacked(1003)}x`, 'zqx', true],
    ['the shortest run that is dropped', `zq${stacked(TOO_MANY_MARKS)}x`, 'zqx', true],
    ['the longest run that is kept', `zq${stacked(TOO_MANY_MARKS - 1)}x`, 'zqx', false],
    ['a long run in the search', 'zqx', `zq${stacked(40)}x`, true],
    ['vowel signs that compose', 'zq\u{1611e}\u{1611e}x', 'zqx', true],
    ['a word of three million letters', `${'я'.repeat(3_000_000)} zqx`, 'zqx', true],
    ['decomposed Vietnamese', 'Việt'.normalize('NFD'), 'VIỆT', true],
  ])('are read alike by ClickHouse and in memory: %s', async (eventId, note, q, isFound) => {
    const { body } = await annals.post('/v1/ingest/native', native({ eventId, payload: { note } }));
    expect(body).toEqual({ accepted: 1, rejected: [] });
    expect(await annals.events(new URLSearchParams({ eventId, q }))).toHaveLength(isFound ? 1 : 0);
    expect(matchesSearch('', { payload: JSON.stringify({ note }) }, q)).toBe(isFound);
  });
});
