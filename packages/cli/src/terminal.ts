import { promisify } from 'node:util';

/** Publishers' text stays text: it can't move the cursor, or turn a line round. */
export function printable(value: unknown): string {
  return String(value).replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Resolves once the bytes have left, so that exiting cuts nothing off. */
export function write(bytes: string | Uint8Array): Promise<void> {
  return promisify<void>((done) => process.stdout.write(bytes, done))();
}

export const ndjson = (items: readonly unknown[]): string => items.map((item) => `${JSON.stringify(item)}\n`).join('');

export function columns(rows: readonly (readonly unknown[])[]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, at) =>
    cells.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
  );
  return cells
    .map(
      (row) =>
        `${row
          .map((cell, at) => cell.padEnd(widths[at] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
