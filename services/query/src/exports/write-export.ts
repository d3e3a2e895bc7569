import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { exportFileName, type FileStore } from '@annals/files';
import { parseExportFilters } from '@annals/filter';
import { type ExportJob, type ExportResult, splitIntoPeriods, streamAllRows, type View } from '@annals/store';
import { EXPORT_ENCODERS } from './formats.ts';

export type WrittenFile = Pick<ExportResult, 'recordCount' | 'bytes' | 'sha256'>;

/**
 * Writes the whole file for one attempt at an export, and resolves only if every row has reached the file. `onProgress`
 * gets the share of rows written so far, from 0 to 1.
 */
export async function writeExport(
  job: ExportJob,
  view: View,
  files: FileStore,
  onProgress: (share: number) => void,
): Promise<WrittenFile> {
  const filters = parseExportFilters(job);
  const periods = await splitIntoPeriods(view, filters);
  const sumPeriods = (measure: 'rows' | 'bytes'): number => periods.reduce((sum, period) => sum + period[measure], 0);
  const expectedRows = sumPeriods('rows');
  const encoder = EXPORT_ENCODERS[job.format];
  const digest = createHash('sha256');
  let recordCount = 0;
  let bytes = 0;

  function encodeAndCount(text: string): Buffer {
    const chunk = Buffer.from(text);
    digest.update(chunk);
    bytes += chunk.length;
    return chunk;
  }
  async function* generateChunks(): AsyncGenerator<Buffer> {
    yield encodeAndCount(encoder.header);
    for await (const rows of streamAllRows(view, filters, periods)) {
      yield encodeAndCount(encoder.encode(rows));
      recordCount += rows.length;
      onProgress(Math.min(recordCount / expectedRows, 1));
    }
  }
  await files.write(
    exportFileName(job, job.attempt),
    Readable.from(generateChunks(), { objectMode: false }),
    2 * sumPeriods('bytes'),
  );
  return { recordCount, bytes, sha256: digest.digest('hex') };
}
