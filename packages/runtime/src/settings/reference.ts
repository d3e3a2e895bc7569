import { OTHER_VARIABLES, SECTIONS } from './definitions.ts';
import type { Setting } from './types.ts';

const INTRODUCTION = `# Settings

<!-- Don't edit this page. \`npm run docs\` generates it from packages/runtime/src/settings/definitions.ts. -->

You configure Annals with environment variables. An empty variable counts as unset. Where a setting takes a list, separate the
items with commas. If a value is invalid, Annals refuses to start, and prints one line that names the setting. If Annals doesn't know an
\`ANNALS_*\` variable, it logs a warning.

Some descriptions name a [role](../guides/running.md#roles), such as \`query\` or \`worker\`. That matters only if you run the roles in separate
processes: \`annals serve\` with no roles runs \`storage\`, \`query\`, \`worker\` and the ingestor of each bus that you have configured.
`;

/** Renders `docs/reference/settings.md`. */
export function renderSettingsReference(): string {
  const sections = Object.entries({ ...SECTIONS, 'Clients and scripts': OTHER_VARIABLES }).map(([title, settings]) => {
    const rows = Object.entries<Partial<Setting<unknown>>>(settings).map(
      ([name, { defaultValue, whenUnset, description }]) =>
        `| \`${name}\` | ${defaultValue ? `\`${defaultValue}\`` : whenUnset} | ${description} |\n`,
    );
    return `## ${title}\n\n| Variable | Default | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
  });
  return [INTRODUCTION, ...sections].join('\n');
}
