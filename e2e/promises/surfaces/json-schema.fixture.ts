const LIMITS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** The alternatives of a schema, with references followed. */
function branchesOf(schema, components) {
  if (schema.$ref) return branchesOf(components[schema.$ref.split('/').at(-1)], components);
  const { anyOf, oneOf, ...shared } = schema;
  return (anyOf ?? oneOf)?.flatMap((branch) => branchesOf({ ...shared, ...branch }, components)) ?? [schema];
}

const choicesOf = (branch) =>
  (branch.enum ?? ('const' in branch ? [branch.const] : [])).map((one) => JSON.stringify(one));
const typesOf = (branch) => [branch.type ?? 'anything'].flat();
const requiredInAll = (branches) =>
  branches
    .filter(({ properties }) => properties)
    .map(({ required = [] }) => required)
    .reduce((common, names) => common?.filter((name) => names.includes(name)) ?? names, null) ?? [];

function* partsOf(subject, { properties = {}, items, prefixItems = [], additionalProperties }) {
  for (const [name, part] of Object.entries(properties)) yield [`${subject}.${name}`, part];
  for (const [at, part] of prefixItems.entries()) yield [`${subject}[${at}]`, part];
  if (items) yield [`${subject}[]`, items];
  if (additionalProperties?.type) yield [`${subject}.*`, additionalProperties];
}

/** Adds what a program may send. */
export function addInput(surface, subject, schema, components = {}) {
  const branches = branchesOf(schema, components);
  surface.add(subject, ...requiredInAll(branches).map((name) => `needs .${name}`));
  for (const branch of branches) {
    const choices = choicesOf(branch);
    const kinds = choices.length > 0 ? choices : typesOf(branch).map((type) => [type, branch.format].join(' ').trim());
    // Zod states these bounds for every integer.
    const limits = LIMITS.filter((limit) => Math.abs(branch[limit]) < Number.MAX_SAFE_INTEGER);
    surface.add(
      subject,
      ...kinds.map((kind) => `takes ${kind}`),
      ...limits.map((limit) => `needs ${limit} ${branch[limit]}`),
      'default' in branch && `default ${JSON.stringify(branch.default)}`,
      // A format's own pattern is Zod's to reword.
      branch.pattern && !branch.format && `needs pattern ${branch.pattern}`,
    );
    for (const [name, part] of partsOf(subject, branch)) addInput(surface, name, part, components);
  }
}

/** Adds what a program gets. */
export function addOutput(surface, subject, schema, components = {}) {
  const branches = branchesOf(schema, components);
  for (const branch of branches) {
    surface.add(
      subject,
      ...typesOf(branch).map((type) => `may be ${type}`),
      ...choicesOf(branch).map((choice) => `gives ${choice}`),
      branch.format && `gives ${branch.format}`,
    );
    for (const name of branch.required ?? []) surface.add(`${subject}.${name}`, 'always');
    for (const [name, part] of partsOf(subject, branch)) addOutput(surface, name, part, components);
  }
}
