import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import {
  type FileMessage,
  FileSplitter,
  FORMATS,
  type Format,
  type LineRange,
  MIB,
  type Rejection,
  trim,
} from '@annals/record';
import { describeError, Outage, StartError } from '@annals/runtime';
import { Argument, type Command } from 'commander';
import { RequestRefused, readJson, request, withRetries } from '../api.ts';
import { Progress } from '../progress.ts';
import { formatCount, write } from '../terminal.ts';

const BATCH_BYTES = 4 * MIB;
const BATCH_MESSAGES = 10_000;
const EXIT_SOME_REJECTED = 3;
const TAB = 9;
const LINE_FEED = Buffer.from('\n');

interface Batch {
  messages: FileMessage[];
  /** How much of the file is done once this batch is stored. */
  bytesRead: number;
}

async function* readChunks(file: string, name: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new StartError(`${name} can't be read (${describeError(error)})`);
  }
}

async function* readBatches(file: string, name: string): AsyncGenerator<Batch> {
  const splitter = new FileSplitter();
  let messages: FileMessage[] = [];
  let bytesRead = 0;
  let bytesSent = 0;
  let isBlank = true;
  for await (const chunk of readChunks(file, name)) {
    // UTF-16 and archives have control bytes near their start. Without this check, each of their lines would be rejected.
    if (bytesRead === 0 && chunk.subarray(0, 8).some((byte) => byte < TAB))
      throw new StartError(`${name} is not UTF-8 text. Decompress it, or save it as UTF-8`);
    bytesRead += chunk.length;
    isBlank &&= trim(chunk).length === 0;
    for (const message of splitter.push(chunk)) messages.push(message);
    if (bytesRead - bytesSent < BATCH_BYTES && messages.length < BATCH_MESSAGES) continue;
    yield { messages, bytesRead };
    messages = [];
    bytesSent = bytesRead;
  }
  // An empty file is more likely a failed download than an empty log.
  if (isBlank) throw new StartError(`${name} is empty`);
  yield { messages: [...messages, ...splitter.end()], bytesRead };
}

/** Posts the messages that can be sent. Returns the splitter's and the server's rejections, in the file's order. */
async function sendBatch(
  format: Format,
  messages: readonly FileMessage[],
  bar: Progress,
): Promise<(LineRange & Rejection)[]> {
  const sendable = messages.filter((message) => 'bytes' in message);
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/x-ndjson' },
    body: Buffer.concat(sendable.flatMap(({ bytes }) => [bytes, LINE_FEED])),
  };
  const getLines = (index: number): LineRange => sendable[index] ?? { line: 0, lastLine: 0 };
  const ingest = async (): Promise<{ rejected: (Rejection & { index: number })[] }> =>
    sendable.length === 0 ? { rejected: [] } : readJson(await request(`/v1/ingest/${format}`, {}, init));
  const { rejected } = await withRetries(ingest, bar).catch((error: unknown) => {
    if (error instanceof RequestRefused && error.index !== undefined) {
      error.message = error.message.replace(
        `Message ${error.index}`,
        `The message on line ${getLines(error.index).line}`,
      );
    }
    throw error;
  });
  return [
    ...messages.filter((message) => 'reason' in message),
    ...rejected.map(({ index, ...rejection }) => ({ ...getLines(index), ...rejection })),
  ].sort((a, b) => a.line - b.line);
}

async function importFile(format: Format, file: string): Promise<void> {
  const name = file === '-' ? 'stdin' : file;
  const size = file === '-' ? 0 : ((await stat(file).catch(() => null))?.size ?? 0);
  let [stored, rejected] = [0, 0];
  using bar = new Progress('Importing', size > 0);
  try {
    // Batches are sent one at a time, so that if the file has two versions of an event, readers get the later one.
    for await (const { messages, bytesRead } of readBatches(file, name)) {
      const rejections = await sendBatch(format, messages, bar);
      for (const { line, lastLine, reason, message } of rejections) {
        bar.printLine(
          `${name}:${line}: ${reason}: ${message}${lastLine > line ? `. Nothing from there to line ${lastLine} is stored` : ''}`,
        );
      }
      stored += messages.length - rejections.length;
      rejected += rejections.length;
      bar.show(size && bytesRead / size, `${formatCount(stored, 'message')} stored`);
    }
  } catch (error) {
    if (stored > 0 && (error instanceof Outage || error instanceof StartError)) {
      error.message += `. The import stopped after storing ${formatCount(stored, 'message')}, and is safe to run again`;
    }
    throw error;
  }
  bar.end();
  await write(
    `Stored ${formatCount(stored, 'message')}${rejected > 0 ? `, and rejected ${rejected.toLocaleString('en')}` : ''}.\n`,
  );
  if (rejected > 0) process.exitCode = EXIT_SOME_REJECTED;
}

export function addImport(program: Command): void {
  program
    .command('import')
    .summary('store the messages in a file')
    .description(
      'Store the messages in a JSON array or NDJSON of any size. Each rejected message is reported with its line number. Importing a file again creates no duplicate rows.',
    )
    .addArgument(new Argument('<format>', "the messages' format").choices(FORMATS))
    .argument('[file]', 'a UTF-8 text file, or - for stdin', '-')
    .addHelpText(
      'after',
      `
Examples:
  annals import cloudevents events.json
  gunzip -c old-log.ndjson.gz | annals import native -`,
    )
    .action(importFile);
}
