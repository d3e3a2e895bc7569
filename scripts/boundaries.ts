// Which part of the workspace may import which.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

interface Member {
  name: string;
  folder: string;
  /** The members that its manifest or its source names. Tests may use any package, and are left out. */
  uses: Set<string>;
}

/** The one package that puts services together. */
const COMPOSER = 'packages/cli';
const IMPORT = /\b(?:from|import)\s*\(?\s*['"]([^'"]+)['"]/g;

const isService = ({ folder }: Member): boolean => folder.startsWith('services/');

function membersOf(root: string): Map<string, Member> {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const members = globSync('{packages,services}/*/package.json', { cwd: root }).map((path): Member => {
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

function cycleFrom(name: string, members: Map<string, Member>, trail: string[] = []): string[] | null {
  if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
  for (const used of members.get(name)?.uses ?? []) {
    const cycle = cycleFrom(used, members, [...trail, name]);
    if (cycle) return cycle;
  }
  return null;
}

/** A sentence for each import of a service from outside the CLI, and one for the first cycle. */
export function boundaryFaults(root: string): string[] {
  const members = membersOf(root);
  const faults: string[] = [];
  for (const member of members.values()) {
    for (const name of member.uses) {
      const used = members.get(name);
      if (used && isService(used) && member.folder !== COMPOSER) {
        faults.push(`${member.folder} imports the service ${used.folder}. Only ${COMPOSER} may`);
      }
    }
  }
  const cycle = members
    .keys()
    .map((name) => cycleFrom(name, members))
    .find(Boolean);
  return cycle ? [...faults, `These form a cycle: ${cycle.join(' → ')}`] : faults;
}
