// The npm package bundles only Annals' own code, and npm installs the rest. The root's manifest must therefore list
// every dependency of every workspace package that the command uses.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const CLI_PACKAGE = '@annals/cli';
const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.]+)?$/;

/** Returns a message for each mismatch between the root's manifest and the packages that the command uses. */
export function findDependencyFaults(root: string): string[] {
  const read = (path: string): Manifest => JSON.parse(readFileSync(join(root, path), 'utf8'));
  const members = globSync('{packages,services}/*/package.json', { cwd: root }).map(read);
  const { version, dependencies: listed = {}, devDependencies = {} } = read('package.json');
  const faults: string[] = [];
  const needed = new Set<string>();

  const used = new Set(members.filter(({ name }) => name === CLI_PACKAGE));
  for (const member of used) {
    if (member.version !== version) faults.push(`${member.name} must have the root's version, ${version}`);
    for (const [name, wanted] of Object.entries(member.dependencies ?? {})) {
      const workspaceMember = members.find((other) => other.name === name);
      if (workspaceMember) {
        used.add(workspaceMember);
        continue;
      }
      needed.add(name);
      if (!EXACT_VERSION.test(wanted)) {
        faults.push(`${member.name} must name one version of ${name}, since an install has no lockfile`);
      } else if (listed[name] !== wanted) {
        faults.push(`The root's dependencies must have "${name}": "${wanted}", as ${member.name} does`);
      }
    }
  }
  for (const name of Object.keys(listed)) {
    if (!needed.has(name)) faults.push(`The root's dependencies have ${name}, which the command doesn't use`);
  }
  for (const [name, wanted] of Object.entries(devDependencies)) {
    if (wanted.startsWith('workspace:')) {
      faults.push(`The root can't depend on ${name}, or npm couldn't install from git. Import it by its path`);
    }
  }
  return faults;
}
