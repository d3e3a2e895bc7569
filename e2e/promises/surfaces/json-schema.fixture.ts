const LIMITS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** Returns the alternatives of a schema, with references resolved. */
function listBranches(schema, components) {
  if (schema.$ref) return listBranches(components[schema.$ref.split('/').at(-1)], components);
  const { anyOf, oneOf, ...shared } = schema;
  return (anyOf ?? oneOf)?.flatMap((branch) => listBranches({ ...shared, ...branch }, components)) ?? [schema];
}

const listChoices = (branch) =>
  (branch.enum ?? ('const' in branch ? [branch.const] : [])).map((one) => JSON.stringify(one));
const listTypes = (branch) => [branch.type ?? 'anything'].flat();
const requiredInAll = (branches) =>
  branches
    .filter(({ properties }) => properties)
    .map(({ required = [] }) => required)
    .reduce((common, names) => common?.filter((name) => names.includes(name)) ?? names, null) ?? [];

function* listChildren(subject, { properties = {}, items, prefixItems = [], additionalProperties }) {
  for (const [name, part] of Object.entries(properties)) yield [`${subject}.${name}`, part];
  for (const [at, part] of prefixItems.entries()) yield [`${subject}[${at}]`, part];
  if (items) yield [`${subject}[]`, items];
  if (additionalProperties?.type) yield [`${subject}.*`, additionalProperties];
}

/** Adds the facts about a value that a program sends. */
export function addInput(surface, subject, schema, components = {}) {
  const branches = listBranches(schema, components);
  surface.add(subject, ...requiredInAll(branches).map((name) => `needs .${name}`));
  for (const branch of branches) {
    const choices = listChoices(branch);
    const kinds =
      choices.length > 0 ? choices : listTypes(branch).map((type) => [type, branch.format].join(' ').trim());
    // Zod states these bounds for every integer.
    const limits = LIMITS.filter((limit) => Math.abs(branch[limit]) < Number.MAX_SAFE_INTEGER);
    surface.add(
      subject,
      ...kinds.map((kind) => `takes ${kind}`),
      ...limits.map((limit) => `needs ${limit} ${branch[limit]}`),
      'default' in branch && `default ${JSON.stringify(branch.default)}`,
      // The pattern of a format such as `uuid` is left out, because a new version of Zod may rewrite it.
      branch.pattern && !branch.format && `needs pattern ${branch.pattern}`,
    );
    for (const [name, part] of listChildren(subject, branch)) addInput(surface, name, part, components);
  }
}

/** Adds the facts about a value that a program receives. */
export function addOutput(surface, subject, schema, components = {}) {
  const branches = listBranches(schema, components);
  for (const branch of branches) {
    surface.add(
      subject,
      ...listTypes(branch).map((type) => `may be ${type}`),
      ...listChoices(branch).map((choice) => `gives ${choice}`),
      branch.format && `gives ${branch.format}`,
    );
    for (const name of branch.required ?? []) surface.add(`${subject}.${name}`, 'always');
    for (const [name, part] of listChildren(subject, branch)) addOutput(surface, name, part, components);
  }
}
