import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { FORMATS, type Format, MIB, type Rejection, trim } from '@annals/record';
import { describeError, Outage, StartError } from '@annals/runtime';
import { Argument, type Command } from 'commander';
import { call, jsonOf, patiently, Refusal } from '../api.ts';
import { type Found, type Lines, Splitter } from '../import/splitter.ts';
import { Progress } from '../progress.ts';
import { counted, write } from '../terminal.ts';

const BATCH_BYTES = 4 * MIB;
const BATCH_MESSAGES = 10_000;
const SOME_REJECTED = 3;
const TAB = 9;
const LINE_FEED = Buffer.from('\n');

interface Batch {
  found: Found[];
  /** How many bytes of the file have been read. */
  read: number;
}

async function* chunksOf(file: string, name: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new StartError(`${name} can't be read (${describeError(error)})`);
  }
}

async function* batchesOf(file: string, name: string): AsyncGenerator<Batch> {
  const splitter = new Splitter();
  let found: Found[] = [];
  let [read, sent] = [0, 0];
  let isBlank = true;
  for await (const chunk of chunksOf(file, name)) {
    // Every line of UTF-16 or of an archive would otherwise be a reject of its own.
    if (read === 0 && chunk.subarray(0, 8).some((byte) => byte < TAB))
      throw new StartError(`${name} is not UTF-8 text. Unpack it, or save it as that`);
    read += chunk.length;
    isBlank &&= trim(chunk).length === 0;
    for (const one of splitter.push(chunk)) found.push(one);
    if (read - sent < BATCH_BYTES && found.length < BATCH_MESSAGES) continue;
    yield { found, read };
    [found, sent] = [[], read];
  }
  // An empty file is more likely a failed download than an empty log.
  if (isBlank) throw new StartError(`${name} is empty`);
  yield { found: [...found, ...splitter.end()], read };
}

/** Gives the rejects, in the file's order. */
async function send(format: Format, found: readonly Found[], bar: Progress): Promise<(Lines & Rejection)[]> {
  const messages = found.filter((one) => 'bytes' in one);
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/x-ndjson' },
    body: Buffer.concat(messages.flatMap(({ bytes }) => [bytes, LINE_FEED])),
  };
  const linesOf = (index: number): Lines => messages[index] ?? { line: 0, lastLine: 0 };
  const ingest = async (): Promise<{ rejected: (Rejection & { index: number })[] }> =>
    messages.length === 0 ? { rejected: [] } : jsonOf(await call(`/v1/ingest/${format}`, {}, init));
  const { rejected } = await patiently(ingest, bar).catch((error: unknown) => {
    if (error instanceof Refusal && error.index !== undefined) {
      error.message = error.message.replace(
        `Message ${error.index}`,
        `The message on line ${linesOf(error.index).line}`,
      );
    }
    throw error;
  });
  return [
    ...found.filter((one) => 'reason' in one),
    ...rejected.map(({ index, ...rejection }) => ({ ...linesOf(index), ...rejection })),
  ].sort((a, b) => a.line - b.line);
}

async function importFile(format: Format, file: string): Promise<void> {
  const name = file === '-' ? 'stdin' : file;
  const size = file === '-' ? 0 : ((await stat(file).catch(() => null))?.size ?? 0);
  let [stored, rejected] = [0, 0];
  using bar = new Progress('Importing', size > 0);
  try {
    // One batch at a time, so that of two versions of an event, the later in the file is the one that readers get.
    for await (const { found, read } of batchesOf(file, name)) {
      const rejects = await send(format, found, bar);
      for (const { line, lastLine, reason, message } of rejects) {
        bar.say(
          `${name}:${line}: ${reason}: ${message}${lastLine > line ? `. Nothing from there to line ${lastLine} is stored` : ''}`,
        );
      }
      stored += found.length - rejects.length;
      rejected += rejects.length;
      bar.show(size && read / size, `${counted(stored, 'message')} stored`);
    }
  } catch (error) {
    if (stored > 0 && (error instanceof Outage || error instanceof StartError)) {
      error.message += `. It stopped after storing ${counted(stored, 'message')}, and is safe to run again`;
    }
    throw error;
  }
  bar.end();
  await write(
    `Stored ${counted(stored, 'message')}${rejected > 0 ? `, and rejected ${rejected.toLocaleString('en')}` : ''}.\n`,
  );
  if (rejected > 0) process.exitCode = SOME_REJECTED;
}

export function addImport(program: Command): void {
  program
    .command('import')
    .summary('store the messages in a file')
    .description(
      'Store the messages in a JSON array or NDJSON of any size. Each reject is named by its line. Running it again doubles nothing.',
    )
    .addArgument(new Argument('<format>', "the messages' format").choices(FORMATS))
    .argument('[file]', 'UTF-8 text, or - for stdin', '-')
    .addHelpText(
      'after',
      `
Examples:
  annals import cloudevents events.json
  gunzip -c old-log.ndjson.gz | annals import native -`,
    )
    .action(importFile);
}
