// `npm run docs` runs this file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GENERATED_FILES } from './generated-files.ts';

for (const [path, content] of Object.entries(GENERATED_FILES))
  writeFileSync(join(import.meta.dirname, '..', path), content);
