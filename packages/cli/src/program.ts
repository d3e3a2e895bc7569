// The commands and their flags. One that takes the server's settings is loaded only when it runs.
import { Argument, Command, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addDlq } from './commands/dlq.ts';
import { addErase } from './commands/erase.ts';
import { addExport } from './commands/export.ts';
import { addHold } from './commands/hold.ts';
import { addImport } from './commands/import.ts';
import { addKeys } from './commands/keys.ts';
import { addRetention } from './commands/retention.ts';
import { addSearch } from './commands/search.ts';
import { collectValues, parseSince, parseWholeNumber } from './options.ts';
import { ROLES, type Role } from './roles.ts';

export const program: Command = new Command('annals')
  .description('A self-hosted audit log. Its settings are environment variables: see docs/reference/settings.md.')
  .version(manifest.version)
  .commandsGroup("With the server's settings:")
  .addHelpText(
    'after',
    `
Exit codes:
  0  it worked
  1  something failed that may work later, or verify or doctor found a fault
  2  an argument, a setting or the token must change
  3  import rejected some lines, and stored the rest`,
  )
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));

program
  .command('serve')
  .summary('run roles in one process, on one port')
  .description(
    'Run roles in one process, on one port. With none named: storage, query, worker and each ingestor whose bus is set.',
  )
  .addArgument(new Argument('[role...]', 'what this process does').choices(ROLES))
  .addHelpText(
    'after',
    `
Examples:
  ANNALS_NATS_URL=nats://127.0.0.1:4222 annals serve
  ANNALS_KAFKA_BROKERS=kafka:9092 ANNALS_STORAGE_URL=http://storage:8080 \\
    ANNALS_STORAGE_TOKEN=… annals serve ingestor-kafka`,
  )
  .action(async (roles: Role[]) => (await import('./commands/serve.ts')).serve(roles));

program
  .command('migrate')
  .summary("bring both stores' schemas up to date")
  .description("Bring both stores' schemas up to date. `serve` does so too, at its start.")
  .action(async () => (await import('./commands/migrate.ts')).migrate());

program
  .command('doctor')
  .summary('check each bus and store, and say what to fix')
  .description(
    "Check each bus and store in the server's settings, and say what to fix. It writes only a test object in the export bucket, and exits with 1 if it finds a fault.",
  )
  .option('--json', 'one JSON object a line')
  .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

program
  .command('verify')
  .summary('check the log, or a proof or an export')
  .description(
    'Check every row against the ledger, and name each that is not as it was stored. With a file, check only that, offline: this needs no setting.',
  )
  .argument('[file...]', "a row's proof, an export or its manifest, or an erasure's receipt")
  .option('--key <key>', "for a file: the log's public key, or a file that holds it; may be repeated", collectValues)
  .option('--manifest <file>', "an export's manifest, if that isn't FILE.manifest.json")
  .option('--from <time>', 'only rows that occurred at or after this date or time')
  .option('--to <time>', 'only rows before this time, or on this date at the latest')
  .option('--checkpoint <file>', 'a checkpoint that the log must extend; may be repeated', collectValues)
  .option('--json', 'one JSON object a line')
  .addHelpText(
    'after',
    `
Examples:
  annals verify --from 2026-03-01 --to 2026-03-31 --checkpoint last-audit.txt
  annals verify --key public-key.txt march.csv proof.json`,
  )
  .action(async (files: string[], options) =>
    files.length > 0
      ? (await import('./verify/files.ts')).verifyFiles(files, options)
      : (await import('./verify/log.ts')).verifyLog(options),
  );

const ledger = program
  .command('ledger')
  .description("print the ledger's keys, rotate its key, or go on after a rollback");
ledger
  .command('key')
  .description('print each public key that has signed, the current one last')
  .action(async () => (await import('./commands/ledger.ts')).printKeys());
ledger
  .command('rotate')
  .description('sign with the first key of ANNALS_LEDGER_KEY from now on, or else with a new one in the data folder')
  .action(async () => (await import('./commands/ledger.ts')).rotateKey());
ledger
  .command('restart')
  .description('go on under a new origin, from what the stores have now. Without --confirm, it says what it would do')
  .requiredOption('--reason <text>', 'what happened; it is kept in the log')
  .option('--confirm <rows>', 'the number of rows that it said it would adopt', parseWholeNumber)
  .option('--lost-key', "the log's key is gone: take the ledger on trust, and sign with this process's")
  .action(async (options) => (await import('./commands/ledger.ts')).restartLog(options));

program
  .command('backup')
  .summary('copy both stores into a folder')
  .description(
    "Copy both stores into a folder, also while Annals runs. The ledger's key is not in it: keep that apart.",
  )
  .argument('<folder>', 'a new or empty one')
  .action(async (folder: string) => (await import('./backup/back-up.ts')).backUp(folder));

program
  .command('restore')
  .summary('fill empty stores from a backup')
  .description(
    "Fill empty stores from a backup. They may be of another kind than those that it was made of. It needs the ledger's key.",
  )
  .argument('<folder>', 'what `annals backup` wrote')
  .option('--move', 'Annals was stopped before the backup and has not run since, so the log goes on under its origin')
  .action(async (folder: string, options) => (await import('./backup/restore.ts')).restore(folder, options));

program
  .command('rewind')
  .summary('read NATS or Kafka again from a time')
  .description(
    'Store again what NATS or Kafka took from a time on, as after a restore. It doubles nothing, and can run beside `serve`.',
  )
  .addArgument(new Argument('[bus...]', 'with none named, each that is set').choices(['nats', 'kafka']))
  .option('--from <time>', "this date or time, by the bus's timestamps. On Kafka, publishers set those")
  .addOption(new Option('--since <span>', 'the last 30m, 12h, 7d or 2w').argParser(parseSince).conflicts('from'))
  .addHelpText(
    'after',
    `
Examples:
  annals rewind --since 2d
  annals rewind kafka --from 2026-03-01T06:00:00Z`,
  )
  .action(async (buses, options) => (await import('./commands/rewind.ts')).rewindBuses(buses, options));

program.commandsGroup('As a client of ANNALS_URL, with ANNALS_TOKEN:');
for (const add of [addSearch, addExport, addImport, addKeys, addDlq, addHold, addRetention, addErase]) add(program);
program.commandsGroup('Help:').helpCommand(true);
