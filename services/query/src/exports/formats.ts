// The file formats of an export. Each row becomes one line or CSV record, which also holds the row's revisions.
import { deriveOutcome, FACT_NAMES, toUuid } from '@annals/record';
import type { ExportFormat, Versions } from '@annals/store';
import { stringify } from 'csv-stringify/sync';
import { renderRow, toIsoTime } from '../events/row-json.ts';
import { buildOcsfEvent } from '../ocsf/event.ts';

export interface ExportEncoder {
  mediaType: string;
  /** The text at the start of the file, before any row. */
  header: string;
  encode(rows: readonly Versions[]): string;
}

const renderRevisions = ([, ...revisions]: Versions): string =>
  `[${revisions.map((revision) => renderRow(revision, revisions.length))}]`;

function renderNdjsonLine(row: Versions): string {
  const json = renderRow(row[0], row.length - 1);
  return row.length === 1 ? `${json}\n` : `${json.slice(0, -1)},"revisions":${renderRevisions(row)}}\n`;
}

function renderOcsfLine([version, ...revisions]: Versions): string {
  const count = revisions.length;
  const revisionEvents = count > 0 ? revisions.map((revision) => buildOcsfEvent(revision, count)) : undefined;
  return `${JSON.stringify(buildOcsfEvent(version, count, revisionEvents))}\n`;
}

/**
 * Matches a cell that a spreadsheet would run as a formula. Spreadsheets skip white space before a formula, and some
 * treat the full-width signs like the ASCII ones.
 */
const LEADING_FORMULA = /^(?:[\t\r\n]|[\s\0]*[=+\-@＝＋－＠])/;
/**
 * Matches a separator inside a cell that is followed by a formula. In locales that separate fields with semicolons,
 * Excel starts a new cell after a semicolon or a line break, even inside quotes.
 */
const INNER_FORMULA = /[;\r\n](?=[ \t\0"]*[=+\-@＝＋－＠])/g;

/** Puts an apostrophe before each formula, so that a spreadsheet shows it as text. This prevents CSV injection. */
const escapeFormulas = (cell: string): string =>
  (LEADING_FORMULA.test(cell) ? "'" : '') + cell.replace(INNER_FORMULA, "$&'");

const CSV_OPTIONS = {
  record_delimiter: 'windows',
  quoted_string: true,
  cast: { string: escapeFormulas },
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

function buildCsvCells(row: Versions): unknown[] {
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
    row.length > 1 ? renderRevisions(row) : null,
  ];
}

export const EXPORT_ENCODERS: Record<ExportFormat, ExportEncoder> = {
  ndjson: {
    mediaType: 'application/x-ndjson',
    header: '',
    encode: (rows) => rows.map(renderNdjsonLine).join(''),
  },
  ocsf: {
    mediaType: 'application/x-ndjson',
    header: '',
    encode: (rows) => rows.map(renderOcsfLine).join(''),
  },
  csv: {
    mediaType: 'text/csv; charset=utf-8',
    // Without a byte-order mark, Excel reads the file in the machine's own code page.
    header: `\ufeff${CSV_COLUMNS.join()}\r\n`,
    encode: (rows) => stringify(rows.map(buildCsvCells), CSV_OPTIONS),
  },
};
