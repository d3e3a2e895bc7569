// Fails the build on an import across a boundary, a dependency that the package lacks, or a settings page that is out of date.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsReference } from '../packages/runtime/src/index.ts';
import { boundaryFaults } from './boundaries.ts';
import { dependencyFaults } from './package/dependencies.ts';

const root = join(import.meta.dirname, '..');
const faults = [...boundaryFaults(root), ...dependencyFaults(root)];
if (readFileSync(join(root, 'docs/reference/settings.md'), 'utf8') !== settingsReference()) {
  faults.push('docs/reference/settings.md is out of date. Run npm run docs');
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
