import { Surface } from './surface.fixture.ts';

/** Commander keeps only the last of a repeated flag, unless its parser collects them. */
function collectsValues({ parseArg }) {
  try {
    return parseArg('b', parseArg('a')).length === 2;
  } catch {
    return false;
  }
}

const describeValues = (input) => [
  input.defaultValue === undefined ? 'no default' : `default ${JSON.stringify(input.defaultValue)}`,
  (input.variadic || collectsValues(input)) && 'takes several',
  ...(input.argChoices?.map((choice) => `takes ${JSON.stringify(choice)}`) ?? ['takes string']),
];

function addCommand(surface, name, command) {
  surface.add(name, command._defaultCommandName && `runs ${command._defaultCommandName}`);
  for (const [at, argument] of command.registeredArguments.entries()) {
    surface.add(name, argument.required && `needs argument ${at + 1}`);
    surface.add(`${name} argument ${at + 1}`, ...describeValues(argument));
  }
  for (const option of command.options) {
    const flag = option.long ?? option.short;
    surface.add(name, option.mandatory && `needs ${flag}`);
    surface.add(
      `${name} ${flag}`,
      option.short && `is also ${option.short}`,
      !option.required && 'stands alone',
      ...(option.required || option.optional ? describeValues(option) : []),
      ...option.conflictsWith.map((other) => `needs no ${other}`),
    );
  }
  // Aliases count as names, so a command may be renamed if it keeps the old name as an alias.
  for (const subcommand of command.commands)
    for (const word of [subcommand.name(), ...subcommand.aliases()]) addCommand(surface, `${name} ${word}`, subcommand);
  return surface;
}

/** Builds the surface of a Commander program. */
export const commandLineSurface = (program) => addCommand(new Surface(), program.name(), program);
