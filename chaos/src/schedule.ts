import { hash } from 'node:crypto';

export const STORE_KINDS = ['servers', 'embedded'] as const;
export type StoreKind = (typeof STORE_KINDS)[number];

export const ROLES = [
  'storage',
  'query',
  'worker',
  'ingestor-nats',
  'ingestor-kafka',
  'ingestor-sqs',
  'ingestor-outbox',
] as const;
export type Role = (typeof ROLES)[number];

/**
 * The processes that a fault may kill. The SQS emulator isn't among them, because it keeps its queues in memory, and so
 * would lose their messages itself.
 */
export const KILL_TARGETS = [...ROLES, 'clickhouse', 'postgres', 'nats', 'kafka', 'outbox'] as const;
/** The servers whose link from Annals a fault may cut or stall. */
export const LINK_TARGETS = ['storage', 'clickhouse', 'postgres', 'nats', 'kafka', 'sqs', 'outbox'] as const;

type FaultKind =
  | { action: 'kill'; target: (typeof KILL_TARGETS)[number] | 'serve' }
  | { action: 'freeze'; target: 'clickhouse' | 'postgres' }
  | { action: 'cut' | 'stall'; target: (typeof LINK_TARGETS)[number] };

export type Fault = FaultKind & {
  /** How long to wait before the fault begins. */
  afterMs: number;
  lastsMs: number;
  /** Whether the next fault may begin before this one has ended. */
  overlaps: boolean;
};

const ON_SERVERS: FaultKind[] = [
  ...KILL_TARGETS.map((target) => ({ action: 'kill' as const, target })),
  ...LINK_TARGETS.flatMap((target) => (['cut', 'stall'] as const).map((action) => ({ action, target }))),
];

/** The buses fail in the same ways with any stores, so these faults hit only `serve` and the stores that it runs. */
const ON_EMBEDDED: FaultKind[] = [
  { action: 'kill', target: 'serve' },
  ...(['clickhouse', 'postgres'] as const).flatMap((target) =>
    (['kill', 'freeze'] as const).map((action) => ({ action, target })),
  ),
];

const KINDS: Record<StoreKind, FaultKind[]> = { servers: ON_SERVERS, embedded: ON_EMBEDDED };

/** The same seed gives the same faults. Every kind of fault comes once before any kind repeats. */
export function buildSchedule(seed: number, count: number, stores: StoreKind = 'servers'): Fault[] {
  let draws = 0;
  const draw = (): number => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const remaining: FaultKind[] = [];
  return Array.from({ length: count }).flatMap(() => {
    if (remaining.length === 0) remaining.push(...KINDS[stores]);
    return remaining.splice(Math.floor(draw() * remaining.length), 1).map((kind) => ({
      ...kind,
      afterMs: 500 + Math.round(draw() * 2000),
      // Most faults are brief. Some outlast NATS's ack wait, SQS's visibility timeout and Kafka's session timeout.
      lastsMs: 300 + Math.round(draw() ** 3 * 13_000),
      overlaps: draw() < 0.25,
    }));
  });
}
