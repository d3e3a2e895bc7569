import { StartError } from '@annals/runtime';
import { type Command, Option } from 'commander';
import { buildItemPath, post } from '../api.ts';
import { type JobStatus, waitForJob } from '../jobs.ts';
import { Progress } from '../progress.ts';
import { formatCount, formatNdjson, formatTable, write } from '../terminal.ts';

const PATH = '/v1/erasures';

interface DryRun {
  rows: Record<'erasable' | 'held' | 'retained', number>;
  mentions: number;
  deadLetters: { erasable: string[]; kept: number };
  exports: string[];
}

interface EraseFlags {
  tenantId?: string;
  reason?: string;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

const formatIds = (ids: readonly string[]): string => ids.join(', ') || 'none';

const formatDryRun = ({ rows, mentions, deadLetters, exports }: DryRun): string =>
  formatTable([
    ['Erasable rows', rows.erasable],
    ['Held rows', rows.held],
    ['Retained rows', rows.retained],
    ["Others' rows that mention them, and stay", mentions],
    ['Dead letters to erase', formatIds(deadLetters.erasable)],
    ['Dead letters that stay', deadLetters.kept],
    ['Exports that hold them', formatIds(exports)],
  ]);

async function erase(person: string[], { dryRun, yes, json, ...request }: EraseFlags): Promise<void> {
  if (!yes) {
    const plan = await post<DryRun>(PATH, { person, ...request, dryRun: true });
    await write(json ? formatNdjson([plan]) : formatDryRun(plan));
    if (dryRun) return;
    throw new StartError('Nothing was erased. An erasure cannot be undone, so add --yes to confirm it');
  }
  const { id } = await post<JobStatus>(PATH, { person, ...request });
  console.error(`Erasure ${id} has started. It continues on the server even if you interrupt this command`);
  using bar = new Progress('Queued', false);
  const { receipt } = await waitForJob<{ receipt: { rows: { unverified: number } } }>(
    buildItemPath(PATH, id),
    'Erasing',
    bar,
  );
  bar.end();
  await write(json ? formatNdjson([receipt]) : `${JSON.stringify(receipt, null, 2)}\n`);
  if (receipt.rows.unverified === 0) return;
  console.error(
    `annals: Kept ${formatCount(receipt.rows.unverified, 'row')} that didn't match the ledger. Run \`annals verify\``,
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
    .argument('<id...>', "the person's actorId, actorEmail or dataSubjectId; give every id that the person has")
    .option('--tenant-id <id>', 'erase only in this tenant; by default in every tenant')
    .option(
      '--reason <text>',
      'why you are erasing, such as a case number; the reason is kept, so it must not name the person',
    )
    .addOption(new Option('--dry-run', 'only report what would be erased, and what would be kept').conflicts('yes'))
    .option('--yes', 'confirm the erasure')
    .option('--json', 'print one line of JSON')
    .addHelpText(
      'after',
      `
Examples:
  annals erase patient_7 --tenant-id north --dry-run
  annals erase patient_7 --tenant-id north --reason 'Request 2026-114' --yes > receipt.json`,
    )
    .action(erase);
}
