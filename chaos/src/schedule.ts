import { hash } from 'node:crypto';

export const STORES = ['servers', 'embedded'] as const;
export type Stores = (typeof STORES)[number];

export const ROLES = [
  'storage',
  'query',
  'worker',
  'ingestor-nats',
  'ingestor-kafka',
  'ingestor-sqs',
  'ingestor-outbox',
] as const;
/** The SQS emulator keeps its queues in memory, so killing it would lose them for any reader. */
export const KILLED = [...ROLES, 'clickhouse', 'postgres', 'nats', 'kafka', 'outbox'] as const;
export const LINKS = ['storage', 'clickhouse', 'postgres', 'nats', 'kafka', 'sqs', 'outbox'] as const;

type Kind =
  | { action: 'kill'; target: (typeof KILLED)[number] | 'serve' }
  | { action: 'freeze'; target: 'clickhouse' | 'postgres' }
  | { action: 'cut' | 'stall'; target: (typeof LINKS)[number] };

export type Fault = Kind & {
  /** The calm before it. */
  afterMs: number;
  lastsMs: number;
  /** Whether the next one begins before this is mended. */
  overlaps: boolean;
};

const ON_SERVERS: Kind[] = [
  ...KILLED.map((target) => ({ action: 'kill' as const, target })),
  ...LINKS.flatMap((target) => (['cut', 'stall'] as const).map((action) => ({ action, target }))),
];

/** The buses fail in the same ways whatever the stores are, so these faults are all of `serve` and its children. */
const ON_EMBEDDED: Kind[] = [
  { action: 'kill', target: 'serve' },
  ...(['clickhouse', 'postgres'] as const).flatMap((target) =>
    (['kill', 'freeze'] as const).map((action) => ({ action, target })),
  ),
];

const KINDS: Record<Stores, Kind[]> = { servers: ON_SERVERS, embedded: ON_EMBEDDED };

/** The same seed gives the same faults. Every kind comes once before any comes again. */
export function scheduleFor(seed: number, count: number, stores: Stores = 'servers'): Fault[] {
  let draws = 0;
  const draw = (): number => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const deck: Kind[] = [];
  return Array.from({ length: count }).flatMap(() => {
    if (deck.length === 0) deck.push(...KINDS[stores]);
    return deck.splice(Math.floor(draw() * deck.length), 1).map((kind) => ({
      ...kind,
      afterMs: 500 + Math.round(draw() * 2000),
      // Most are brief. Some outlast an ack wait, a visibility timeout and Kafka's session.
      lastsMs: 300 + Math.round(draw() ** 3 * 13_000),
      overlaps: draw() < 0.25,
    }));
  });
}
