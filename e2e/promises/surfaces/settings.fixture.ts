import { Surface } from './surface.fixture.ts';

/** A setting's range and choices are in a function, and only the sentence with which it refuses a value tells them. */
function valuesOf(schema) {
  const rule = schema.safeParse('?').error?.issues[0].message ?? '';
  const [, least, most] = /whole number from (\d+) to (\d+)/.exec(rule) ?? [];
  const choices = /one of (.*)/.exec(rule)?.[1].split(', ') ?? rule.match(/\w+:\/\//g) ?? [];
  return [
    rule === 'must be true or false' && 'takes true or false',
    ...(least ? [`needs minimum ${least}`, `needs maximum ${most}`] : []),
    ...choices.map((choice) => `takes ${choice}`),
  ];
}

/** Of the settings' definitions, by section, and of the variables that no server reads. */
export function settingsSurface(sections, others = {}) {
  const surface = new Surface();
  for (const [name, { schema, defaultValue }] of Object.values(sections).flatMap(Object.entries))
    surface.add(name, defaultValue === undefined ? 'no default' : `default ${defaultValue}`, ...valuesOf(schema));
  for (const name of Object.keys(others)) surface.add(name);
  return surface;
}
