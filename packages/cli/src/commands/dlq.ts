import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { describeError, StartError } from '@annals/runtime';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { call, get, pagesOf, pathOf, post, type Query } from '../api.ts';
import { collectValues, parsePositiveInteger } from '../options.ts';
import { columns, counted, ndjson, printable, write } from '../terminal.ts';

const PATH = '/v1/dead-letters';
const LISTED = ['id', 'failedAt', 'status', 'channel', 'address', 'reason', 'message'];

type Letter = Record<string, unknown>;
type Chosen = { all?: boolean } & Record<'reason' | 'channel' | 'address' | 'from' | 'to', Query[string]>;

const letterAt = (id: string, action = ''): string => pathOf(PATH, id) + action;

function withFilters(command: Command): Command {
  return command
    .option('--reason <reason>', 'such as not_json; may be repeated', collectValues)
    .option('--channel <channel>', 'nats, kafka, sqs or outbox; may be repeated', collectValues)
    .option('--address <address>', 'the subject, topic, queue or table; may be repeated', collectValues)
    .option('--from <time>', 'failed at or after this date or time')
    .option('--to <time>', 'failed before this time, or on this date at the latest');
}

/** Acting on many takes a filter or `--all`, so that a forgotten id can't mean all of them. */
function checkChoice(id: string | undefined, { all, ...filters }: Chosen): Query {
  if ((id !== undefined) === (all || Object.keys(filters).length > 0)) {
    throw new StartError('Name one dead letter by its id, or else many with a filter or --all');
  }
  return filters;
}

async function list({
  status,
  limit,
  json,
  ...filters
}: Omit<Chosen, 'all'> & { status: string; limit: number; json?: boolean }): Promise<void> {
  const query = { ...filters, status: status === 'any' ? undefined : status };
  const pages = await Array.fromAsync(pagesOf<Letter>(PATH, query, limit));
  const shown = pages.flatMap(({ data }) => data);
  if (json) await write(ndjson(shown));
  else if (shown.length === 0) await write('No dead letters match.\n');
  else await write(columns([LISTED, ...shown.map((letter) => LISTED.map((field) => letter[field]))]));
  if (pages.at(-1)?.hasMore) console.error('There are more. Raise --limit, or filter.');
}

async function show(id: string, { json }: { json?: boolean }): Promise<void> {
  const { data } = await get<{ data: Letter }>(letterAt(id));
  await write(json ? `${JSON.stringify(data)}\n` : columns(Object.entries(data).filter(([, value]) => value !== null)));
}

async function raw(id: string, { headers }: { headers?: boolean }): Promise<void> {
  const bytes = Buffer.from(
    await (await call(letterAt(id, '/raw'), { part: headers ? 'headers' : 'body' })).arrayBuffer(),
  );
  await write(process.stdout.isTTY ? `${bytes.toString().split(/\r?\n/).map(printable).join('\n')}\n` : bytes);
}

async function readCorrection(file: string): Promise<Buffer> {
  const body = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new StartError(`${file} can't be read (${describeError(error)})`);
  });
  if (body.toString().trim() === '')
    throw new StartError(`${file} is empty. To replay the message as it came, leave --file out`);
  return body;
}

function attribute(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(?:ce-)?([a-z\d]+)=(.*)$/i.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError('It must be name=value, such as id=evt_7.');
  return { ...earlier, [`ce-${name}`]: encodeURIComponent(value) };
}

async function replay(
  id: string | undefined,
  options: Chosen & { file?: string; set?: Record<string, string> },
): Promise<void> {
  const { file, set, ...chosen } = options;
  const filters = checkChoice(id, chosen);
  if (id !== undefined) {
    await call(
      letterAt(id, '/replay'),
      {},
      { method: 'POST', headers: set, body: file ? await readCorrection(file) : undefined },
    );
    return write('Replayed: its rows are stored.\n');
  }
  if (file || set) throw new StartError('A correction is for one dead letter: name it by its id');
  const { replayed, failed } = await post<{ replayed: number; failed: number }>(`${PATH}/replay`, { filters });
  await write(`Replayed ${counted(replayed, 'dead letter')}.\n`);
  if (failed > 0) throw new StartError(`${counted(failed, 'dead letter')} failed again. See why with: annals dlq list`);
}

async function discard(
  id: string | undefined,
  { because: reason, ...chosen }: Chosen & { because: string },
): Promise<void> {
  const filters = checkChoice(id, chosen);
  const { discarded = 1 } = await post<{ discarded?: number }>(
    id === undefined ? `${PATH}/discard` : letterAt(id, '/discard'),
    id === undefined ? { reason, filters } : { reason },
  );
  await write(`Discarded ${counted(discarded, 'dead letter')}.\n`);
}

export function addDlq(program: Command): void {
  const dlq = program
    .command('dlq')
    .summary('list, inspect, replay and discard dead letters')
    .description('List, inspect, replay and discard dead letters, on the server at ANNALS_URL with ANNALS_TOKEN.')
    .addHelpText(
      'after',
      '\nExample:\n  annals dlq raw ID > message.json    # then correct it\n  annals dlq replay ID --file message.json',
    );
  withFilters(dlq.command('list', { isDefault: true }).description('list them, newest first'))
    .addOption(
      new Option('--status <status>').choices(['open', 'replayed', 'discarded', 'erased', 'any']).default('open'),
    )
    .option('--limit <count>', 'how many to show', parsePositiveInteger, 50)
    .option('--json', 'one JSON object a line')
    .action(list);
  dlq.command('show <id>').description('show why one failed').option('--json', 'as JSON').action(show);
  dlq
    .command('raw <id>')
    .description('print its bytes, unredacted. This is recorded')
    .option('--headers', 'print its NATS headers instead')
    .action(raw);
  withFilters(dlq.command('replay [id]').description('store one again, or all that match'))
    .option('--all', 'every open dead letter')
    .option('--file <path>', 'the corrected message, or - for stdin')
    .option('--set <name=value>', 'a corrected attribute of a binary-mode CloudEvent; may be repeated', attribute)
    .action(replay);
  withFilters(dlq.command('discard [id]').description('give one up for good, or all that match'))
    .option('--all', 'every open dead letter')
    .requiredOption('--because <text>', 'why, for the record')
    .action(discard);
}
