// Starts ZooKeeper, which ClickHouse needs for a replicated database.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@annals/embedded';
import { findJava, installFromMaven } from './java.ts';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

const VERSION = '3.9.3';
/** The server needs these libraries, but Maven doesn't fetch them with its artifact. */
const LIBRARIES = ['io.dropwizard.metrics:metrics-core:4.1.12.1', 'org.xerial.snappy:snappy-java:1.1.10.5'];

export async function startZooKeeper(): Promise<LocalServer> {
  const home = await installFromMaven(
    `zookeeper-${VERSION}`,
    `org.apache.zookeeper:zookeeper:${VERSION}`,
    ...LIBRARIES,
  );
  const [folder, port] = await Promise.all([scratchFolder('zookeeper'), freePort()]);
  const settings = [
    `dataDir=${folder}`,
    `clientPort=${port}`,
    'clientPortAddress=127.0.0.1',
    'admin.enableServer=false',
  ];
  await writeFile(join(folder, 'zoo.cfg'), settings.join('\n'));
  return runProgram({
    address: `127.0.0.1:${port}`,
    folder,
    command: await findJava(),
    args: ['-cp', join(home, 'libs', '*'), 'org.apache.zookeeper.server.ZooKeeperServerMain', './zoo.cfg'],
    ready: /checkIntervalMs/,
  });
}
