// The package holds Annals' own code, and leaves what that imports to npm. So the root's manifest must name it all.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const COMMAND = '@annals/cli';
const EXACT = /^\d+\.\d+\.\d+(-[\w.]+)?$/;

/** A sentence for each way in which the root's manifest is out of step with the packages that the command uses. */
export function dependencyFaults(root: string): string[] {
  const read = (path: string): Manifest => JSON.parse(readFileSync(join(root, path), 'utf8'));
  const members = globSync('{packages,services}/*/package.json', { cwd: root }).map(read);
  const { version, dependencies: listed = {}, devDependencies = {} } = read('package.json');
  const faults: string[] = [];
  const needed = new Set<string>();

  const used = new Set(members.filter(({ name }) => name === COMMAND));
  for (const member of used) {
    if (member.version !== version) faults.push(`${member.name} must have the root's version, ${version}`);
    for (const [name, wanted] of Object.entries(member.dependencies ?? {})) {
      const own = members.find((other) => other.name === name);
      if (own) {
        used.add(own);
        continue;
      }
      needed.add(name);
      if (!EXACT.test(wanted)) {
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
