import { StartError } from '../errors.ts';
import { OTHER_VARIABLES, SECTIONS } from './definitions.ts';
import { checkTogether } from './together.ts';
import type { Setting } from './types.ts';

type Section = (typeof SECTIONS)[keyof typeof SECTIONS];
type Merged<Union> = (Union extends unknown ? (part: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Definitions = Merged<Section>;

export type Settings = {
  readonly [Name in keyof Definitions]: Definitions[Name] extends Setting<infer T> ? T : never;
};

const DEFINITIONS = new Map(Object.values(SECTIONS).flatMap((section) => Object.entries<Setting<unknown>>(section)));

/** An empty variable counts as unset. Throws one line that names the first bad setting. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const entries = DEFINITIONS.entries().map(([name, { kind, preset }]) => {
    const value = env[name]?.trim() || preset;
    if (value === undefined) return [name, undefined];
    const result = kind.safeParse(value);
    if (!result.success) throw new StartError(`${name} ${result.error.issues[0]?.message}`);
    return [name, result.data];
  });
  const settings: Settings = Object.fromEntries(entries);
  checkTogether(settings);
  return settings;
}

/** Variables that look like settings and aren't: most likely misspelt. */
export function unknownSettings(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter(
    (name) => name.startsWith('ANNALS_') && !DEFINITIONS.has(name) && !(name in OTHER_VARIABLES),
  );
}
