import { type Command, Option } from 'commander';
import { get, pathOf, post } from '../api.ts';
import { type Job, untilCompleted } from '../jobs.ts';
import { parseWholeNumber } from '../options.ts';
import { Progress } from '../progress.ts';
import { columns, counted, ndjson, write } from '../terminal.ts';

const [PATH, RUNS] = ['/v1/retention', '/v1/retention/runs'];

interface Due {
  rows: number;
  held: number;
  months: { month: string; rows: number; held: number }[];
}

interface DryRun {
  due: Due;
  ifConfirmed: Due | null;
}

const told = (what: string, { rows, held, months }: Due): string =>
  `${what} would remove ${counted(rows, 'row')}, and keep ${held.toLocaleString('en')} that are held.\n${
    months.length > 0
      ? columns([['  month', 'rows', 'held'], ...months.map((one) => [`  ${one.month}`, one.rows, one.held])])
      : ''
  }`;

const pending = ({ ifConfirmed: due }: DryRun): string =>
  due
    ? `${told('The shorter settings are not in force. They', due)}To put them in force: annals retention --confirm ${due.rows}\n`
    : '';

async function retention({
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
    return write(json ? ndjson([plan]) : told('A run', plan.due) + pending(plan));
  }
  const { id } = await post<Job>(RUNS, { confirm });
  using bar = new Progress('Queued', false);
  const run = await untilCompleted<{ result: Record<'rows' | 'held' | 'unverified', number> }>(
    pathOf(RUNS, id),
    'Removing',
    bar,
  );
  bar.end();
  const { rows, held, unverified } = run.result;
  const summary = `Removed ${counted(rows, 'row')}, and kept ${held.toLocaleString('en')} that are held.\n`;
  await write(json ? ndjson([run]) : summary + pending(await get<DryRun>(PATH)));
  if (unverified === 0) return;
  console.error(`annals: ${counted(unverified, 'row')} stayed for not matching the ledger. Run \`annals verify\``);
  process.exitCode = 1;
}

export function addRetention(program: Command): void {
  program
    .command('retention')
    .summary('remove the rows that are past their retention')
    .description('Remove the rows that are past their retention and under no hold, as the server does once a day.')
    .addOption(new Option('--dry-run', 'only count them').conflicts('confirm'))
    .option(
      '--confirm <rows>',
      "first put the server's shorter settings in force, which remove this many rows",
      parseWholeNumber,
    )
    .option('--json', 'print the answer as JSON')
    .action(retention);
}
