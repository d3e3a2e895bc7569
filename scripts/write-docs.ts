import { writeFileSync } from 'node:fs';
import { settingsReference } from '@annals/runtime';

writeFileSync(new URL('../docs/settings.md', import.meta.url), settingsReference());
