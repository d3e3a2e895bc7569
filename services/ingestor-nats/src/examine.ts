import { apiPrefixOf, connectNats, deniedIn, explainNats, managerFor, nullIfGone, streamFor } from '@annals/nats';
import { publishedSubjects } from '@annals/own-events';
import {
  describeDuration,
  type Finding,
  fault,
  Outage,
  ok,
  risk,
  SAFE_RETENTION_HOURS,
  type Settings,
} from '@annals/runtime';
import { type JetStreamManager, RetentionPolicy, StorageType, type StreamConfig } from '@nats-io/jetstream';
import { millis, type NatsConnection } from '@nats-io/transport-node';
import { discover, type Feed } from './discovery.ts';

const PROBE_MS = 500;
const GRANT = "Add it to the permissions of Annals' NATS user";

function risksOf({
  name,
  storage,
  max_age: maxAge,
  retention,
  max_msgs_per_subject: perSubject,
  consumer_limits: consumerLimits,
}: StreamConfig): Finding[] {
  const idleMs = millis(consumerLimits?.inactive_threshold ?? 0);
  const isBrief = maxAge > 0 && millis(maxAge) < SAFE_RETENTION_HOURS * 3_600_000;
  return [
    storage === StorageType.Memory &&
      risk(`Stream ${name} is in memory, so a restart of NATS empties it`, 'Use file storage'),
    isBrief &&
      risk(
        `Stream ${name} keeps messages only ${describeDuration(millis(maxAge))}`,
        `Raise its max_age to ${SAFE_RETENTION_HOURS} h or more`,
      ),
    perSubject > 0 &&
      risk(`Stream ${name} keeps only the last ${perSubject} of each subject`, 'Remove its max_msgs_per_subject'),
    idleMs > 0 &&
      risk(
        `Stream ${name} deletes a consumer that is idle for ${describeDuration(idleMs)}. After a longer outage, Annals reads the stream again from its start, and can't tell what was lost meanwhile`,
        "Remove inactive_threshold from the stream's consumer_limits. Annals then removes it from its consumer",
      ),
    retention === RetentionPolicy.Interest &&
      risk(
        `Stream ${name} keeps a message only for the consumers that it has then`,
        'Start Annals before the publishers, and never delete its consumer',
      ),
  ].filter((finding) => finding !== false);
}

/** Each request is one that the server would refuse as malformed, so all that it shows is whether it may be made. */
async function deniedFor(
  nats: NatsConnection,
  apiPrefix: string,
  { stream, consumer, filter }: Feed,
): Promise<Finding[]> {
  const target = `${stream.config.name}.${consumer}`;
  const calls = [`INFO.${target}`, `CREATE.${target}.${filter}`, `MSG.NEXT.${target}`].map(
    (call) => `${apiPrefix}.CONSUMER.${call}`,
  );
  const errors = await Promise.all(
    [...calls, `${apiPrefix}.STREAM.INFO.${stream.config.name}`, `$JS.ACK.${target}.1.0.0.0.0`].map((subject) =>
      nats.request(subject, '{', { timeout: PROBE_MS }).catch(deniedIn),
    ),
  );
  return errors.flatMap((error) => (error instanceof Error ? [fault(explainNats(error), GRANT)] : []));
}

async function roomFor(manager: JetStreamManager, { stream: { config, state }, consumer }: Feed): Promise<Finding[]> {
  const isFull = config.max_consumers > 0 && state.consumer_count >= config.max_consumers;
  if (!isFull || (await manager.consumers.info(config.name, consumer).catch(nullIfGone))) return [];
  return [fault(`Stream ${config.name} has no room for Annals' consumer`, 'Raise its max_consumers')];
}

async function examineOwnSubjects(manager: JetStreamManager, settings: Settings): Promise<Finding[]> {
  const findings = publishedSubjects(settings).map(async (subject) => {
    const stream = await streamFor(manager, subject);
    if (stream) return ok(`Stream ${stream} takes ${subject}`);
    if (settings.ANNALS_NATS_CREATE_STREAM) return ok(`Annals will make a stream for ${subject}`);
    return fault(
      `No stream takes ${subject}, so Annals' own events there wait`,
      'Add it to a stream, or set ANNALS_NATS_CREATE_STREAM=true',
    );
  });
  return Promise.all(findings);
}

async function examine(nats: NatsConnection, settings: Settings): Promise<Finding[]> {
  const manager = await managerFor(nats, settings);
  const { feeds, faults } = await discover(manager, settings.ANNALS_NATS_SUBJECTS, settings.ANNALS_NATS_CONSUMER);
  const streams = new Map(feeds.map(({ stream: { config } }) => [config.name, config]));
  return [
    ...feeds.map(({ stream, filter }) => ok(`Stream ${stream.config.name} holds ${filter}`)),
    ...faults,
    ...[...streams.values()].flatMap(risksOf),
    ...(await Promise.all(feeds.map((feed) => deniedFor(nats, apiPrefixOf(settings), feed)))).flat(),
    ...(await Promise.all(feeds.map((feed) => roomFor(manager, feed)))).flat(),
    ...(await examineOwnSubjects(manager, settings)),
  ];
}

export async function examineNats(settings: Settings): Promise<Finding[]> {
  try {
    const nats = await connectNats(settings);
    return await examine(nats, settings).finally(() => nats.close());
  } catch (error) {
    if (deniedIn(error)) return [fault(explainNats(error), GRANT)];
    throw new Outage(explainNats(error));
  }
}
