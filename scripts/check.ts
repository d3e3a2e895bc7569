// Fails the build on a forbidden import between packages, a root manifest whose dependencies don't match the command's,
// or a generated file that is out of date.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBoundaryFaults } from './boundaries.ts';
import { GENERATED_FILES } from './generated-files.ts';
import { findDependencyFaults } from './package/dependencies.ts';

const root = join(import.meta.dirname, '..');
const faults = [...findBoundaryFaults(root), ...findDependencyFaults(root)];
for (const [path, content] of Object.entries(GENERATED_FILES)) {
  if (readFileSync(join(root, path), 'utf8') !== content) faults.push(`${path} is out of date. Run npm run docs`);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
