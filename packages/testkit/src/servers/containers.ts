// Starts the test servers in containers, on a machine that has Docker.
import { freePort } from '@annals/embedded';
import { GenericContainer, getContainerRuntimeClient, Wait, type WaitStrategy } from 'testcontainers';
import type { ServerName } from './addresses.ts';
import { KAFKA_PROPERTIES, KAFKA_VERSION } from './kafka.ts';
import { NATS_VERSION } from './nats.ts';
import type { Server } from './program.ts';

// Ryuk, which removes leftover containers, would listen on every interface. Each fixture removes its own instead.
process.env.TESTCONTAINERS_RYUK_DISABLED ??= 'true';

interface ContainerSpec {
  image: string;
  port: number;
  address: string;
  ready: WaitStrategy;
  env?: Record<string, string>;
  command?: string[];
  files?: { content: string; target: string }[];
}

function buildKafkaEnv(address: string): Record<string, string> {
  const properties = {
    ...KAFKA_PROPERTIES,
    listeners: 'OUTSIDE://:9092,INSIDE://localhost:9094,CONTROLLER://localhost:9093',
    'advertised.listeners': `OUTSIDE://${address},INSIDE://localhost:9094`,
    'listener.security.protocol.map': 'OUTSIDE:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'inter.broker.listener.name': 'INSIDE',
    'controller.quorum.voters': '1@localhost:9093',
  };
  return Object.fromEntries(
    Object.entries(properties).map(([name, value]) => [`KAFKA_${name.toUpperCase().replaceAll('.', '_')}`, value]),
  );
}

const CONTAINER_SPECS: Record<ServerName, (host: string) => ContainerSpec> = {
  nats: (host) => ({
    image: `nats:${NATS_VERSION}`,
    port: 4222,
    address: `nats://${host}`,
    files: [{ content: 'max_payload: 8MB\njetstream {}\n', target: '/nats.conf' }],
    command: ['--config', '/nats.conf'],
    ready: Wait.forLogMessage('Server is ready'),
  }),
  kafka: (host) => ({
    image: `apache/kafka:${KAFKA_VERSION}`,
    port: 9092,
    address: host,
    env: buildKafkaEnv(host),
    ready: Wait.forLogMessage('Kafka Server started'),
  }),
  sqs: (host) => ({
    image: 'kibertoad/fauxqs:2.8.0',
    port: 4566,
    address: `http://${host}`,
    ready: Wait.forHttp('/health', 4566),
  }),
  postgres: (host) => ({
    image: 'postgres:17',
    port: 5432,
    address: `postgres://postgres@${host}/postgres`,
    env: { POSTGRES_HOST_AUTH_METHOD: 'trust' },
    command: ['postgres', '-N', '200'],
    // Postgres logs this twice, and the first time is during the image's own set-up.
    ready: Wait.forLogMessage('ready to accept connections', 2),
  }),
  clickhouse: (host) => ({
    image: 'clickhouse/clickhouse-server:26.7',
    port: 8123,
    address: `http://${host}`,
    env: { CLICKHOUSE_SKIP_USER_SETUP: '1' },
    // Without this, every erasure in a test would wait a minute for replaced parts to be deleted.
    files: [
      {
        content: '<clickhouse><merge_tree><old_parts_lifetime>1</old_parts_lifetime></merge_tree></clickhouse>',
        target: '/etc/clickhouse-server/config.d/old-parts.xml',
      },
    ],
    ready: Wait.forHttp('/ping', 8123),
  }),
};

/** testcontainers has no option for the interface that a port is published on. */
class LoopbackContainer extends GenericContainer {
  withLoopbackPort(container: number, host: number): this {
    this.withExposedPorts({ container, host });
    this.hostConfig.PortBindings = { [`${container}/tcp`]: [{ HostIp: '127.0.0.1', HostPort: `${host}` }] };
    return this;
  }
}

/** A remote Docker engine doesn't count, because it would publish the ports on its own loopback interface. */
export function isDockerAvailable(): Promise<boolean> {
  return getContainerRuntimeClient().then(
    ({ info }) => ['localhost', '127.0.0.1'].includes(info.containerRuntime.host),
    () => false,
  );
}

export async function startContainer(name: ServerName): Promise<Server> {
  const hostPort = await freePort();
  const { image, port, address, ready, env = {}, command, files = [] } = CONTAINER_SPECS[name](`127.0.0.1:${hostPort}`);
  process.stderr.write(`annals: starting ${image}\n`);
  const container = new LoopbackContainer(image)
    .withLoopbackPort(port, hostPort)
    .withEnvironment(env)
    .withCopyContentToContainer(files)
    .withWaitStrategy(ready)
    .withStartupTimeout(120_000);
  const started = await (command ? container.withCommand(command) : container).start();
  return { address, [Symbol.asyncDispose]: async () => void (await started.stop()) };
}
