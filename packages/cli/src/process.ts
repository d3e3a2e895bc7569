import { type Context, describeError, getErrorCode, getStackFrames, Outage, StartError, within } from '@annals/runtime';
import type { Running } from './compose.ts';
import { printable } from './terminal.ts';

/** Resolves on the first SIGINT or SIGTERM. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    // The listeners stay, since npm passes on a Ctrl-C that the terminal has sent here too.
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}

/** Keeps the roles running until a stop is requested, and then stops them within the deadline. */
export async function runUntil(stop: Promise<void>, running: Running, { settings, log }: Context): Promise<void> {
  try {
    await Promise.race([stop, running.migrated.then(() => stop)]);
    log.info('Stopping');
  } finally {
    const seconds = settings.ANNALS_SHUTDOWN_SECONDS;
    const late = (): Outage => new Outage(`Stopping took more than ${seconds} s. What wasn't acked stays on its bus`);
    await within(seconds * 1000, Promise.resolve(running[Symbol.asyncDispose]()), late);
  }
}

function fail(error: unknown): never {
  const expected = error instanceof StartError || error instanceof Outage;
  const lines = expected ? [error.message] : [`failed with ${describeError(error)}`, ...getStackFrames(error)];
  process.stderr.write(`annals: ${lines.map(printable).join('\n  ')}\n`);
  process.exit(error instanceof StartError ? 2 : 1);
}

/** Runs a command, and exits: 0 if it worked, 2 if the operator must change something, and else 1. */
export async function exitAfter(command: () => Promise<unknown>): Promise<never> {
  // Node's own report of an uncaught error prints its sentence and fields, which may quote a message.
  process.on('uncaughtException', fail);
  // A reader such as `head` has had enough.
  process.stdout.on('error', (error) => (getErrorCode(error) === 'EPIPE' ? process.exit() : fail(error)));
  await command().catch(fail);
  // A pipe that is read slowly may still be owed lines.
  await new Promise((resolve) => process.stderr.write('', resolve));
  process.exit();
}
