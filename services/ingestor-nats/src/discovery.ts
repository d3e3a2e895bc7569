// Which streams hold the wanted subjects. Streams can't overlap, so Annals reads the publishers' own.
import { hash } from 'node:crypto';
import { type Finding, fault } from '@annals/runtime';
import { type JetStreamManager, RetentionPolicy, type StreamConfig, type StreamInfo } from '@nats-io/jetstream';
import { filtersFor, widest } from './subjects.ts';

/** One durable consumer. */
export interface Feed {
  stream: StreamInfo;
  filter: string;
  /** It follows from the filter, so a widened filter gets a new consumer. An updated one would skip older messages. */
  consumer: string;
}

export const keyOf = ({ stream, consumer }: Feed): string => `${stream.config.name}.${consumer}`;

export interface Discovered {
  feeds: Feed[];
  /** Why something that is wanted isn't read. */
  faults: Finding[];
}

const isBucket = ({ name }: StreamConfig): boolean => /^(KV|OBJ)_/.test(name);

function storedSubjects({ subjects = [], subject_transform: transform }: StreamConfig): string[] {
  return transform ? [...subjects, transform.dest.replace(/\{\{.*?\}\}|\$\d+/g, '*')] : subjects;
}

/** A copy of other streams names no subjects, so it is asked what it holds. One whose origins are all read is left out. */
async function filtersForCopy(
  manager: JetStreamManager,
  { name, mirror, sources = [] }: StreamConfig,
  patterns: readonly string[],
  read: ReadonlySet<string>,
): Promise<string[]> {
  const origins = mirror ? [mirror] : sources;
  if (origins.every((origin) => !origin.external && read.has(origin.name))) return [];
  const last = await Promise.all(
    patterns.map((pattern) => manager.streams.getMessage(name, { last_by_subj: pattern })),
  );
  return patterns.filter((_, at) => last[at]);
}

export async function discover(
  manager: JetStreamManager,
  wanted: readonly string[],
  prefix: string,
): Promise<Discovered> {
  const patterns = widest(wanted);
  const streams = (await Array.fromAsync(manager.streams.list())).filter(({ config }) => !isBucket(config));
  const direct = (config: StreamConfig): string[] =>
    patterns.flatMap((pattern) => filtersFor(pattern, storedSubjects(config)));
  const isWorkQueue = (config: StreamConfig): boolean => config.retention === RetentionPolicy.Workqueue;
  const read = new Set(
    streams.flatMap(({ config }) => (direct(config).length > 0 && !isWorkQueue(config) ? [config.name] : [])),
  );

  const feeds: Feed[] = [];
  const faults: Finding[] = [];
  for (const stream of streams) {
    const { config } = stream;
    const filters = widest([...direct(config), ...(await filtersForCopy(manager, config, patterns, read))]);
    if (filters.length > 0 && isWorkQueue(config)) {
      faults.push(
        fault(
          `Stream ${config.name} is a work queue and is not read: an ack would take a message from its workers`,
          'Publish audit events to a stream with limits retention',
        ),
      );
      continue;
    }
    feeds.push(
      ...filters.map((filter) => ({ stream, filter, consumer: `${prefix}-${hash('sha256', filter).slice(0, 12)}` })),
    );
  }
  for (const pattern of patterns) {
    const isRead = feeds.some(({ filter }) => filtersFor(pattern, [filter]).length > 0);
    if (!isRead)
      faults.push(
        fault(`No stream that can be read holds ${pattern} yet`, 'Create one, or take it out of ANNALS_NATS_SUBJECTS'),
      );
  }
  return { feeds, faults };
}
