// `npm run docs` runs this file to generate the settings page from the settings schema.
import { writeFileSync } from 'node:fs';
import { settingsReference } from '../packages/runtime/src/index.ts';

writeFileSync(new URL('../docs/reference/settings.md', import.meta.url), settingsReference());
