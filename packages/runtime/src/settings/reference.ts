import { OTHER_VARIABLES, SECTIONS } from './definitions.ts';
import type { Setting } from './types.ts';

const INTRODUCTION = `# Settings

<!-- Written by \`npm run docs\` from packages/runtime/src/settings/definitions.ts. -->

Settings are environment variables. An empty one counts as unset, and a list is separated by commas.
A bad value stops the start with one line that names it. An unknown \`ANNALS_*\` variable gets a warning in the log.
`;

/** The settings page of the docs. */
export function settingsReference(): string {
  const sections = Object.entries({ ...SECTIONS, 'Clients and scripts': OTHER_VARIABLES }).map(([title, settings]) => {
    const rows = Object.entries<Partial<Setting<unknown>>>(settings).map(
      ([name, { preset, unset, meaning }]) => `| \`${name}\` | ${preset ? `\`${preset}\`` : unset} | ${meaning} |\n`,
    );
    return `## ${title}\n\n| Variable | Default | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
  });
  return [INTRODUCTION, ...sections].join('\n');
}
