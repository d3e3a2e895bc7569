// Checks the imports between workspace packages. Only the CLI may import a service, and packages may not form a cycle.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

interface WorkspaceMember {
  name: string;
  folder: string;
  /** The packages that this one's manifest or source names. Tests may import any package, so they aren't counted. */
  uses: Set<string>;
}

/** The one package that puts services together. */
const CLI_FOLDER = 'packages/cli';
const IMPORT = /\b(?:from|import)\s*\(?\s*['"]([^'"]+)['"]/g;

const isService = ({ folder }: WorkspaceMember): boolean => folder.startsWith('services/');

function readMembers(root: string): Map<string, WorkspaceMember> {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const members = globSync('{packages,services}/*/package.json', { cwd: root }).map((path): WorkspaceMember => {
    const { name, dependencies = {} } = JSON.parse(read(path));
    return { name, folder: dirname(path), uses: new Set(Object.keys(dependencies)) };
  });
  for (const member of members) {
    const sources = globSync(`${member.folder}/src/**/*.{ts,tsx}`, { cwd: root, exclude: ['**/*.test.*'] });
    for (const file of sources) {
      for (const [, specifier = ''] of read(file).matchAll(IMPORT)) {
        const path = specifier.startsWith('.') ? relative(root, resolve(root, dirname(file), specifier)) : '';
        const used = members.find(
          ({ name, folder }) => `${specifier}/`.startsWith(`${name}/`) || path.startsWith(`${folder}/`),
        );
        if (used && used !== member) member.uses.add(used.name);
      }
    }
  }
  return new Map(members.map((member) => [member.name, member]));
}

function findCycle(name: string, members: Map<string, WorkspaceMember>, trail: string[] = []): string[] | null {
  if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
  for (const used of members.get(name)?.uses ?? []) {
    const cycle = findCycle(used, members, [...trail, name]);
    if (cycle) return cycle;
  }
  return null;
}

/** Returns a message for each import of a service from outside the CLI, and one for the first cycle. */
export function findBoundaryFaults(root: string): string[] {
  const members = readMembers(root);
  const faults: string[] = [];
  for (const member of members.values()) {
    for (const name of member.uses) {
      const used = members.get(name);
      if (used && isService(used) && member.folder !== CLI_FOLDER) {
        faults.push(`${member.folder} imports the service ${used.folder}. Only ${CLI_FOLDER} may import a service`);
      }
    }
  }
  const cycle = members
    .keys()
    .map((name) => findCycle(name, members))
    .find(Boolean);
  return cycle ? [...faults, `These packages form a cycle: ${cycle.join(' → ')}`] : faults;
}
