// Java, and the test servers that run on it.
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { fromCondaForge, installed, onPath, run } from './install.ts';

const LOGGER = 'org.slf4j:slf4j-simple:1.7.36';

export async function findJava(): Promise<string> {
  const version = await run('java', ['-version']).then(
    ({ stderr }) => Number(/version "(\d+)/.exec(stderr)?.[1]),
    () => 0,
  );
  const found = version >= 17 ? onPath('java') : undefined;
  return found ?? join(await fromCondaForge('openjdk', 'Put Java 17 or later on PATH'), 'java');
}

function dependency(coordinates: string): string {
  const [group, artifact, version] = coordinates.split(':');
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
}

/** A folder whose `libs` has these artifacts, each given as `group:artifact:version`, and all that they need. */
export function fromMaven(name: string, ...artifacts: string[]): Promise<string> {
  const pom = `<project>
  <modelVersion>4.0.0</modelVersion><groupId>annals</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies>${[...artifacts, LOGGER].map(dependency).join('')}</dependencies>
</project>`;
  return installed(name, async (folder) => {
    const maven =
      onPath('mvn') ?? join(await fromCondaForge('maven', `Put Maven on PATH, to fetch ${name} with`), 'mvn');
    await mkdir(folder);
    await writeFile(join(folder, 'pom.xml'), pom);
    const env = { ...process.env, PATH: `${dirname(await findJava())}${delimiter}${process.env.PATH}` };
    await run(maven, ['-B', '-q', 'dependency:copy-dependencies', '-DoutputDirectory=libs'], { cwd: folder, env });
  });
}
