import { type Command, Option } from 'commander';
import { buildItemPath, get, post } from '../api.ts';
import { type JobStatus, waitForJob } from '../jobs.ts';
import { parseWholeNumber } from '../options.ts';
import { Progress } from '../progress.ts';
import { formatCount, formatNdjson, formatTable, write } from '../terminal.ts';

const PATH = '/v1/retention';
const RUNS_PATH = '/v1/retention/runs';

interface DueRows {
  rows: number;
  held: number;
  months: { month: string; rows: number; held: number }[];
}

interface DryRun {
  due: DueRows;
  /** What shorter retention settings would remove once they are confirmed, or `null` if none await confirmation. */
  ifConfirmed: DueRows | null;
}

const formatRemoval = (subject: string, { rows, held, months }: DueRows): string =>
  `${subject} would remove ${formatCount(rows, 'row')}, and keep ${held.toLocaleString('en')} that are held.\n${
    months.length > 0
      ? formatTable([['  month', 'rows', 'held'], ...months.map((due) => [`  ${due.month}`, due.rows, due.held])])
      : ''
  }`;

const formatUnconfirmed = ({ ifConfirmed: due }: DryRun): string =>
  due
    ? `${formatRemoval('The shorter settings are not in force. They', due)}To put them in force: annals retention --confirm ${due.rows}\n`
    : '';

async function runRetention({
  dryRun,
  confirm,
  json,
}: {
  dryRun?: boolean;
  confirm?: number;
  json?: boolean;
}): Promise<void> {
  if (dryRun) {
    const plan = await get<DryRun>(PATH);
    return write(json ? formatNdjson([plan]) : formatRemoval('A run', plan.due) + formatUnconfirmed(plan));
  }
  const { id } = await post<JobStatus>(RUNS_PATH, { confirm });
  using bar = new Progress('Queued', false);
  const run = await waitForJob<{ result: Record<'rows' | 'held' | 'unverified', number> }>(
    buildItemPath(RUNS_PATH, id),
    'Removing',
    bar,
  );
  bar.end();
  const { rows, held, unverified } = run.result;
  const summary = `Removed ${formatCount(rows, 'row')}, and kept ${held.toLocaleString('en')} that are held.\n`;
  await write(json ? formatNdjson([run]) : summary + formatUnconfirmed(await get<DryRun>(PATH)));
  if (unverified === 0) return;
  console.error(`annals: Kept ${formatCount(unverified, 'row')} that didn't match the ledger. Run \`annals verify\``);
  process.exitCode = 1;
}

export function addRetention(program: Command): void {
  program
    .command('retention')
    .summary('remove the rows that are past their retention')
    .description('Remove the rows that are past their retention and under no hold, as the server does once a day.')
    .addOption(new Option('--dry-run', 'only count the rows that would be removed').conflicts('confirm'))
    .option(
      '--confirm <rows>',
      "first put the server's shorter retention settings in force; give the number of rows that --dry-run says they would remove",
      parseWholeNumber,
    )
    .option('--json', 'print the answer as JSON')
    .action(runRetention);
}
