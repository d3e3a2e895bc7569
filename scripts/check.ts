// Fails the build on an import across a boundary, or a settings page that is out of date.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsReference } from '@annals/runtime';
import { boundaryFaults } from './boundaries.ts';

const root = join(import.meta.dirname, '..');
const faults = boundaryFaults(root);
if (readFileSync(join(root, 'docs/settings.md'), 'utf8') !== settingsReference()) {
  faults.push('docs/settings.md is out of date. Run npm run docs');
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
