// Fails the build on a forbidden import between packages, a root manifest whose dependencies don't match the command's,
// or a settings page that is out of date.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsReference } from '../packages/runtime/src/index.ts';
import { findBoundaryFaults } from './boundaries.ts';
import { findDependencyFaults } from './package/dependencies.ts';

const root = join(import.meta.dirname, '..');
const faults = [...findBoundaryFaults(root), ...findDependencyFaults(root)];
if (readFileSync(join(root, 'docs/reference/settings.md'), 'utf8') !== settingsReference()) {
  faults.push('docs/reference/settings.md is out of date. Run npm run docs');
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
