#!/usr/bin/env node
// The entry point of the installed command. It has no static import of Annals, so that an old Node gets as far as the
// version check.
import { fileURLToPath } from 'node:url';

const main = new URL('main.js', import.meta.url);
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major * 1000 + minor < 24_006) {
  console.error(`annals: Node 24.6 or later is needed, and ${process.execPath} is ${process.version}`);
  process.exitCode = 2;
} else if (process.platform === 'win32') {
  import(main.href);
} else {
  // Node restarts with the flag from the first line of `packages/cli/src/main.ts`. The flag can't be in this file's
  // first line, because Alpine's `env` has no `-S`.
  const flags = ['--max-semi-space-size=16', ...process.execArgv];
  const args = [process.execPath, ...flags, fileURLToPath(main), ...process.argv.slice(2)];
  process.execve?.(process.execPath, args, process.env);
}
