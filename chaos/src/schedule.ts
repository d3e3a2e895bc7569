import { hash } from 'node:crypto';

export const ROLES = [
  'storage',
  'query',
  'ingestor-nats',
  'ingestor-kafka',
  'ingestor-sqs',
  'ingestor-outbox',
] as const;
/** The SQS emulator keeps its queues in memory, so killing it would lose them for any reader. */
export const KILLED = [...ROLES, 'clickhouse', 'postgres', 'nats', 'kafka', 'outbox'] as const;
export const LINKS = ['storage', 'clickhouse', 'postgres', 'nats', 'kafka', 'sqs', 'outbox'] as const;

type Kind =
  { action: 'kill'; target: (typeof KILLED)[number] } | { action: 'cut' | 'stall'; target: (typeof LINKS)[number] };

export type Fault = Kind & {
  /** The calm before it. */
  afterMs: number;
  lastsMs: number;
  /** Whether the next one begins before this is mended. */
  overlaps: boolean;
};

const KINDS: Kind[] = [
  ...KILLED.map((target) => ({ action: 'kill' as const, target })),
  ...LINKS.flatMap((target) => (['cut', 'stall'] as const).map((action) => ({ action, target }))),
];

/** The same seed gives the same faults. Every kind comes once before any comes again. */
export function scheduleFor(seed: number, count: number): Fault[] {
  let draws = 0;
  const draw = (): number => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const deck: Kind[] = [];
  return Array.from({ length: count }).flatMap(() => {
    if (deck.length === 0) deck.push(...KINDS);
    return deck.splice(Math.floor(draw() * deck.length), 1).map((kind) => ({
      ...kind,
      afterMs: 500 + Math.round(draw() * 2000),
      // Most are brief. Some outlast an ack wait, a visibility timeout and Kafka's session.
      lastsMs: 300 + Math.round(draw() ** 3 * 13_000),
      overlaps: draw() < 0.25,
    }));
  });
}
