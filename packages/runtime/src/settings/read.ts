import { StartError } from '../errors.ts';
import { checkCombinations } from './combinations.ts';
import { OTHER_VARIABLES, SECTIONS, type Settings } from './definitions.ts';
import type { Setting } from './types.ts';

const DEFINITIONS = new Map(Object.values(SECTIONS).flatMap((section) => Object.entries<Setting<unknown>>(section)));

/** An empty variable counts as unset. Throws a `StartError` that names the first invalid setting. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const entries = DEFINITIONS.entries().map(([name, { schema, defaultValue }]) => {
    const value = env[name]?.trim() || defaultValue;
    if (value === undefined) return [name, undefined];
    const result = schema.safeParse(value);
    if (!result.success) throw new StartError(`${name} ${result.error.issues[0]?.message}`);
    return [name, result.data];
  });
  const settings: Settings = Object.fromEntries(entries);
  checkCombinations(settings);
  return settings;
}

/** Lists the `ANNALS_*` variables that Annals doesn't know, which are most likely misspelt. */
export function findUnknownSettings(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter(
    (name) => name.startsWith('ANNALS_') && !DEFINITIONS.has(name) && !(name in OTHER_VARIABLES),
  );
}
