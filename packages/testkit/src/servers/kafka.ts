import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@annals/embedded';
import { run } from './install.ts';
import { findJava, installFromMaven } from './java.ts';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

export const KAFKA_VERSION = '4.2.0';
const CLUSTER_ID = 'YW5uYWxzLXRlc3Qta2Fma2E';

/** These settings make a single node that starts quickly and forms consumer groups quickly. */
export const KAFKA_PROPERTIES: Record<string, string> = {
  'node.id': '1',
  'process.roles': 'broker,controller',
  'controller.listener.names': 'CONTROLLER',
  'offsets.topic.replication.factor': '1',
  'offsets.topic.num.partitions': '1',
  'transaction.state.log.replication.factor': '1',
  'transaction.state.log.min.isr': '1',
  'transaction.state.log.num.partitions': '1',
  'group.initial.rebalance.delay.ms': '0',
  'log.initial.task.delay.ms': '0',
  'broker.heartbeat.interval.ms': '500',
  'broker.session.timeout.ms': '4000',
};

export interface Listener {
  name: string;
  protocol: 'PLAINTEXT' | 'SSL' | 'SASL_PLAINTEXT' | 'SASL_SSL';
  port: number;
  /** The port that the broker tells clients to use, such as a proxy's. */
  advertisedPort?: number;
}

export interface KafkaOptions {
  /** Listeners to open in addition to the plaintext one at the server's address. */
  listeners?: Listener[];
  properties?: Record<string, string>;
  /** More arguments for formatting the log, such as `--add-scram`. */
  format?: string[];
}

export async function startKafka({ listeners = [], properties, format = [] }: KafkaOptions = {}): Promise<LocalServer> {
  const java = await findJava();
  const [home, port, controllerPort] = await Promise.all([
    installFromMaven(`kafka-${KAFKA_VERSION}`, `org.apache.kafka:kafka_2.13:${KAFKA_VERSION}`),
    freePort(),
    freePort(),
  ]);
  const all: Listener[] = [
    { name: 'PLAINTEXT', protocol: 'PLAINTEXT', port },
    { name: 'CONTROLLER', protocol: 'PLAINTEXT', port: controllerPort },
    ...listeners,
  ];
  const folder = await scratchFolder('kafka');
  const settings = {
    ...KAFKA_PROPERTIES,
    listeners: all.map((each) => `${each.name}://127.0.0.1:${each.port}`).join(),
    'advertised.listeners': all.map((each) => `${each.name}://127.0.0.1:${each.advertisedPort ?? each.port}`).join(),
    'listener.security.protocol.map': all.map((each) => `${each.name}:${each.protocol}`).join(),
    'controller.quorum.voters': `1@127.0.0.1:${controllerPort}`,
    'log.dirs': join(folder, 'data'),
    ...properties,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(join(folder, 'server.properties'), lines.join(''));

  const jvm = [
    ...['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-Djava.net.preferIPv4Stack=true'],
    ...[
      '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
      '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
    ],
    ...['-cp', join(home, 'libs', '*')],
  ];
  const formatting = ['kafka.tools.StorageTool', 'format', '-t', CLUSTER_ID, '-c', 'server.properties', ...format];
  await run(java, [...jvm, ...formatting], { cwd: folder });
  const args = [...jvm, 'kafka.Kafka', 'server.properties'];
  return runProgram({ address: `127.0.0.1:${port}`, folder, command: java, args, ready: /Kafka Server started/ });
}
