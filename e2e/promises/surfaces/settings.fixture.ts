import { Surface } from './surface.fixture.ts';

/** A setting's range and choices are hidden in its parser, so this reads them from the error for an invalid value. */
function describeValues(schema) {
  const rule = schema.safeParse('?').error?.issues[0].message ?? '';
  const [, minimum, maximum] = /whole number from (\d+) to (\d+)/.exec(rule) ?? [];
  const choices = /one of (.*)/.exec(rule)?.[1].split(', ') ?? rule.match(/\w+:\/\//g) ?? [];
  return [
    rule === 'must be true or false' && 'takes true or false',
    ...(minimum ? [`needs minimum ${minimum}`, `needs maximum ${maximum}`] : []),
    ...choices.map((choice) => `takes ${choice}`),
  ];
}

/** Builds the surface of the settings. `others` are the variables that only clients and scripts read. */
export function settingsSurface(sections, others = {}) {
  const surface = new Surface();
  for (const [name, { schema, defaultValue }] of Object.values(sections).flatMap(Object.entries))
    surface.add(name, defaultValue === undefined ? 'no default' : `default ${defaultValue}`, ...describeValues(schema));
  for (const name of Object.keys(others)) surface.add(name);
  return surface;
}
