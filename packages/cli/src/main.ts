#!/usr/bin/env -S node --max-semi-space-size=16
// Without that flag, which V8 reads only at its start, any steady work holds 85 MB more.
import { Argument, Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addDlq } from './commands/dlq.ts';
import { addExport } from './commands/export.ts';
import { addImport } from './commands/import.ts';
import { addKeys } from './commands/keys.ts';
import { addSearch } from './commands/search.ts';
import { exitAfter } from './process.ts';
import { ROLES, type Role } from './roles.ts';

const program = new Command('annals')
  .description('A self-hosted audit log. Its settings are environment variables: see docs/settings.md.')
  .version(manifest.version)
  .commandsGroup("With the server's settings:")
  .addHelpText(
    'after',
    `
Exit codes:
  0  it worked
  1  something failed that may work later
  2  an argument, a setting or the token must change
  3  import rejected some lines, and stored the rest`,
  )
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));

program
  .command('serve')
  .summary('run roles in one process, on one port')
  .description(
    'Run roles in one process, on one port. With none named: storage, query and each ingestor whose bus is set.',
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
    "Check each bus and store in the server's settings, and say what to fix. It changes nothing, and exits with 1 if it finds a fault.",
  )
  .option('--json', 'one JSON object a line')
  .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

program.commandsGroup('As a client of ANNALS_URL, with ANNALS_TOKEN:');
for (const add of [addSearch, addExport, addImport, addKeys, addDlq]) add(program);
program.commandsGroup('Help:').helpCommand(true);

await exitAfter(() => program.parseAsync());
