import { StartError } from '@annals/runtime';
import { type Command, Option } from 'commander';
import { pathOf, post } from '../api.ts';
import { type Job, untilCompleted } from '../jobs.ts';
import { Progress } from '../progress.ts';
import { columns, counted, ndjson, write } from '../terminal.ts';

const PATH = '/v1/erasures';

interface DryRun {
  rows: Record<'erasable' | 'held' | 'retained', number>;
  mentions: number;
  deadLetters: { erasable: string[]; kept: number };
  exports: string[];
}

interface Options {
  tenantId?: string;
  reason?: string;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

const listed = (ids: readonly string[]): string => ids.join(', ') || 'none';

const tableOf = ({ rows, mentions, deadLetters, exports }: DryRun): string =>
  columns([
    ['Erasable rows', rows.erasable],
    ['Held rows', rows.held],
    ['Retained rows', rows.retained],
    ["Others' rows that mention them, and stay", mentions],
    ['Dead letters to erase', listed(deadLetters.erasable)],
    ['Dead letters that stay', deadLetters.kept],
    ['Exports that hold them', listed(exports)],
  ]);

async function erase(person: string[], { dryRun, yes, json, ...request }: Options): Promise<void> {
  if (!yes) {
    const plan = await post<DryRun>(PATH, { person, ...request, dryRun: true });
    await write(json ? ndjson([plan]) : tableOf(plan));
    if (dryRun) return;
    throw new StartError('Nothing was erased. It cannot be undone, so add --yes to go on');
  }
  const { id } = await post<Job>(PATH, { person, ...request });
  console.error(`Erasure ${id} goes on also if this is cut off`);
  using bar = new Progress('Queued', false);
  const { receipt } = await untilCompleted<{ receipt: { rows: { unverified: number } } }>(
    pathOf(PATH, id),
    'Erasing',
    bar,
  );
  bar.end();
  await write(json ? ndjson([receipt]) : `${JSON.stringify(receipt, null, 2)}\n`);
  if (receipt.rows.unverified === 0) return;
  console.error(
    `annals: ${counted(receipt.rows.unverified, 'row')} stayed for not matching the ledger. Run \`annals verify\``,
  );
  process.exitCode = 1;
}

export function addErase(program: Command): void {
  program
    .command('erase')
    .summary('erase one person, and print a signed receipt')
    .description(
      'Erase the rows in which a person is the actor or the data subject. The server needs ANNALS_ERASURE_ENABLED.',
    )
    .argument('<id...>', 'their actorId, actorEmail or dataSubjectId; give each that they have')
    .option('--tenant-id <id>', 'the tenant in which those are theirs; by default every tenant')
    .option('--reason <text>', 'such as a case number; it is kept, so it must not name them')
    .addOption(new Option('--dry-run', 'only say what would go, and what would stay').conflicts('yes'))
    .option('--yes', 'erase')
    .option('--json', 'one line of JSON')
    .addHelpText(
      'after',
      `
Examples:
  annals erase patient_7 --tenant-id north --dry-run
  annals erase patient_7 --tenant-id north --reason 'Request 2026-114' --yes > receipt.json`,
    )
    .action(erase);
}
