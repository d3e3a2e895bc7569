// Reads the small files that an auditor has saved.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { MIB } from '@annals/record';
import { describeError, StartError } from '@annals/runtime';

const MAX_MEBIBYTES = 128;

export interface VerifyOptions {
  key?: string[];
  manifest?: string;
  from?: string;
  to?: string;
  checkpoint?: string[];
  json?: boolean;
}

export async function readTextFile(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_MEBIBYTES * MIB })).catch((error: unknown) => {
    throw new StartError(`${file} can't be read (${describeError(error)})`);
  });
  if (bytes.length > MAX_MEBIBYTES * MIB) throw new StartError(`${file} is larger than ${MAX_MEBIBYTES} MiB`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new StartError(`${file} is not in UTF-8. Save it again as that`);
  }
}

/** Restores a note to the text that was signed, by undoing what an editor or a shell did to its line endings. */
export const normalizeNote = (text: string): string => `${text.trim().replace(/[ \t]*(?:\r\n?|\n)/g, '\n')}\n`;
