import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { exportFileName, type Files } from '@annals/files';
import { parseExportFilters } from '@annals/filter';
import { type ExportJob, type ExportResult, splitIntoPeriods, streamAllRows, type View } from '@annals/store';
import { LAYOUTS } from './formats.ts';

export type Written = Pick<ExportResult, 'recordCount' | 'bytes' | 'sha256'>;

/** Writes an export's file from its start. It resolves only if every row has reached the file. */
export async function writeExport(
  job: ExportJob,
  view: View,
  files: Files,
  onProgress: (share: number) => void,
): Promise<Written> {
  const filters = parseExportFilters(job);
  const periods = await splitIntoPeriods(view, filters);
  const expected = (measure: 'rows' | 'bytes'): number => periods.reduce((sum, period) => sum + period[measure], 0);
  const expectedRows = expected('rows');
  const layout = LAYOUTS[job.format];
  const digest = createHash('sha256');
  let recordCount = 0;
  let bytes = 0;

  function counted(text: string): Buffer {
    const chunk = Buffer.from(text);
    digest.update(chunk);
    bytes += chunk.length;
    return chunk;
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield counted(layout.head);
    for await (const rows of streamAllRows(view, filters, periods)) {
      yield counted(layout.write(rows));
      recordCount += rows.length;
      onProgress(Math.min(recordCount / expectedRows, 1));
    }
  }
  await files.write(
    exportFileName(job, job.attempt),
    Readable.from(chunks(), { objectMode: false }),
    2 * expected('bytes'),
  );
  return { recordCount, bytes, sha256: digest.digest('hex') };
}
