// How rows are written into an export. Each is one record, which holds its revisions if it has any.
import { deriveOutcome, FACT_NAMES, toUuid } from '@annals/record';
import type { ExportFormat, Versions } from '@annals/store';
import { stringify } from 'csv-stringify/sync';
import { renderRow, toIsoTime } from '../events/row-json.ts';
import { buildOcsfEvent } from '../ocsf/event.ts';

export interface Layout {
  mediaType: string;
  head: string;
  write(rows: readonly Versions[]): string;
}

const revisionsJson = ([, ...revisions]: Versions): string =>
  `[${revisions.map((revision) => renderRow(revision, revisions.length))}]`;

function ndjsonLine(row: Versions): string {
  const json = renderRow(row[0], row.length - 1);
  return row.length === 1 ? `${json}\n` : `${json.slice(0, -1)},"revisions":${revisionsJson(row)}}\n`;
}

function ocsfLine([version, ...revisions]: Versions): string {
  const count = revisions.length;
  return `${JSON.stringify(buildOcsfEvent(version, count, count > 0 ? revisions.map((one) => buildOcsfEvent(one, count)) : undefined))}\n`;
}

/** Spreadsheets skip white space before a formula, and some read the full-width signs as the plain ones. */
const FORMULA = /^(?:[\t\r\n]|[\s\0]*[=+\-@＝＋－＠])/;
/** Where Excel expects semicolons, it also begins a cell after one or after a line break, whatever the quotes. */
const INNER_FORMULA = /[;\r\n](?=[ \t\0"]*[=+\-@＝＋－＠])/g;

const asText = (cell: string): string => (FORMULA.test(cell) ? "'" : '') + cell.replace(INNER_FORMULA, "$&'");

const CSV = {
  record_delimiter: 'windows',
  quoted_string: true,
  cast: { string: asText },
} as const;
const CSV_COLUMNS = [
  'id',
  ...FACT_NAMES,
  'receivedAt',
  'channel',
  'address',
  'revisionCount',
  'geo',
  'device',
  'outcome',
  'revisions',
];

function cellsOf(row: Versions): unknown[] {
  const [{ id, facts, receivedAt, channel, address, geo, device }] = row;
  const factCells = FACT_NAMES.map((name) => (name === 'occurredAt' ? toIsoTime(facts.occurredAt) : facts[name]));
  return [
    toUuid(id),
    ...factCells,
    toIsoTime(receivedAt),
    channel,
    address,
    row.length - 1,
    geo,
    device,
    deriveOutcome(facts),
    row.length > 1 ? revisionsJson(row) : null,
  ];
}

export const LAYOUTS: Record<ExportFormat, Layout> = {
  ndjson: {
    mediaType: 'application/x-ndjson',
    head: '',
    write: (rows) => rows.map(ndjsonLine).join(''),
  },
  ocsf: {
    mediaType: 'application/x-ndjson',
    head: '',
    write: (rows) => rows.map(ocsfLine).join(''),
  },
  csv: {
    mediaType: 'text/csv; charset=utf-8',
    // Without a byte-order mark, Excel reads the file in the machine's own code page.
    head: `\ufeff${CSV_COLUMNS.join()}\r\n`,
    write: (rows) => stringify(rows.map(cellsOf), CSV),
  },
};
