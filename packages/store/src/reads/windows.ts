// ClickHouse would look at every part of the table for the first rows of a list. So a page is looked for in a short
// period first, and in longer ones while it isn't full.

/** Each window holds about this many times the rows of the one before. */
const GROWTH = 16;

/** What the table has of one month. */
export type Month = [first: number, last: number, rows: number];

/** From `from` up to, but not including, `to`. */
export interface Window {
  from?: number | undefined;
  to?: number | undefined;
}

/** Times that lie this many rows apart, and then ever more, going forwards through the months from `start` to `end`. */
function cutsIn(months: readonly Month[], start: number, end: number, firstRows: number): number[] {
  const cuts: number[] = [];
  let [size, wanted] = [firstRows, firstRows];
  for (const [first, last, rows] of months.toSorted(([a], [b]) => a - b)) {
    const rowsAMillisecond = rows / (last + 1 - first);
    for (let at = Math.max(first, start); at <= last; ) {
      const cut = at + Math.ceil(wanted / rowsAMillisecond);
      if (cut > last) {
        wanted = Math.max(wanted - (last + 1 - at) * rowsAMillisecond, 1);
        break;
      }
      if (cut >= end) return cuts;
      cuts.push(cut);
      size *= GROWTH;
      [at, wanted] = [cut, size];
    }
  }
  return cuts;
}

/**
 * Windows in the order of a list that between them hold all of time, so that a wrong guess or a row that has just
 * arrived costs only time. They are cut to suit the part of it that is `within`.
 */
export function windowsOf(
  months: readonly Month[],
  order: 'asc' | 'desc',
  within: Window,
  firstRows: number,
): Window[] {
  const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = within;
  const mirrored = months.map(([first, last, rows]): Month => [-last - 1, -first - 1, rows]);
  const cuts =
    order === 'asc' ? cutsIn(months, from, to, firstRows) : cutsIn(mirrored, -to, -from, firstRows).map((cut) => -cut);
  return [...cuts, undefined].map((cut, at) =>
    order === 'asc' ? { from: cuts[at - 1], to: cut } : { from: cut, to: cuts[at - 1] },
  );
}
