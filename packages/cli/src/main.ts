#!/usr/bin/env node
import { Argument, Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addDlq } from './commands/dlq.ts';
import { exitAfter } from './process.ts';
import { ROLES, type Role } from './roles.ts';

const program = new Command('annals')
  .description('A self-hosted audit log. Its settings are environment variables: see docs/settings.md.')
  .version(manifest.version)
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

addDlq(program);

program
  .command('doctor')
  .summary('check each bus and store, and say what to fix')
  .description(
    "Check each bus and store in the server's settings, and say what to fix. It changes nothing, and exits with 1 if it finds a fault.",
  )
  .option('--json', 'one JSON object a line')
  .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

await exitAfter(() => program.parseAsync());
