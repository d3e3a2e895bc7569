// To find the first rows of a list, ClickHouse would open every part of the table. A page therefore searches a short
// window of time first, and then ever longer windows until the page is full.

/** Each window holds about this many times the rows of the one before. */
const GROWTH = 16;

/** The times of a month's first and last rows, and its number of rows. */
export type MonthSummary = [first: number, last: number, rows: number];

/** From `from` up to, but not including, `to`. */
export interface TimeWindow {
  from?: number | undefined;
  to?: number | undefined;
}

/**
 * Estimates the times at which windows end, going forwards from `start` to `end`. The first window holds about
 * `firstRows` rows, and each later one `GROWTH` times as many as the one before.
 */
function findBoundaries(months: readonly MonthSummary[], start: number, end: number, firstRows: number): number[] {
  const boundaries: number[] = [];
  let [windowRows, rowsLeft] = [firstRows, firstRows];
  for (const [first, last, rows] of months.toSorted(([a], [b]) => a - b)) {
    const rowsPerMillisecond = rows / (last + 1 - first);
    for (let time = Math.max(first, start); time <= last; ) {
      const boundary = time + Math.ceil(rowsLeft / rowsPerMillisecond);
      if (boundary > last) {
        rowsLeft = Math.max(rowsLeft - (last + 1 - time) * rowsPerMillisecond, 1);
        break;
      }
      if (boundary >= end) return boundaries;
      boundaries.push(boundary);
      windowRows *= GROWTH;
      [time, rowsLeft] = [boundary, windowRows];
    }
  }
  return boundaries;
}

/**
 * Plans the windows to search, in the list's order. Their sizes are chosen for the period `within`, but together they
 * cover all time, so a wrong estimate or a row that has just arrived can only make a read slower.
 */
export function planWindows(
  months: readonly MonthSummary[],
  order: 'asc' | 'desc',
  within: TimeWindow,
  firstRows: number,
): TimeWindow[] {
  const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = within;
  const mirrored = months.map(([first, last, rows]): MonthSummary => [-last - 1, -first - 1, rows]);
  const boundaries =
    order === 'asc'
      ? findBoundaries(months, from, to, firstRows)
      : findBoundaries(mirrored, -to, -from, firstRows).map((boundary) => -boundary);
  return [...boundaries, undefined].map((boundary, index) =>
    order === 'asc' ? { from: boundaries[index - 1], to: boundary } : { from: boundary, to: boundaries[index - 1] },
  );
}
