import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Annals, eventually } from '@annals/testkit';
import { type Evidence, judge, type Seen, type Verdict } from './checker.ts';
import { startEmbeddedFleet } from './embedded-fleet.ts';
import { type Fleet, startFleet } from './fleet.ts';
import { Follower } from './follower.ts';
import { Publisher } from './publisher.ts';
import { type Fault, ROLES, type Stores, scheduleFor } from './schedule.ts';

const DRAIN_MS = 120_000;
const IN_FLIGHT_PATIENCE_MS = 15_000;
const PACE_MS = 50;
const DESCRIPTIONS = { kill: 'kill -9', freeze: 'freeze', cut: 'cut the way to', stall: 'stall the way to' };

export interface Size {
  messages: number;
  faults: number;
  seed: number;
  stores?: Stores;
}

export interface Outcome extends Verdict {
  confirmed: number;
  rows: number;
  letters: number;
  /** How many there were of each disposition. No broker drops anything here, so a `lost` one is false. */
  alerts: Record<string, number>;
  /** What verifying found, at the end or in the background, and how many rows it found intact. */
  findings: string[];
  intact: number;
}

/** Postgres holds a dead letter's bytes encrypted, so only the API can say which message it is. */
async function lettersIn(query: Annals): Promise<Evidence['letters']> {
  const letters: Evidence['letters'] = [];
  for (const { id, channel, position } of await eventually(() => query.list('/v1/dead-letters'))) {
    const name = await eventually(async () => {
      const { status, text } = await query.request(`/v1/dead-letters/${id}/raw`);
      assert.equal(status, 200, text);
      return text;
    });
    letters.push({ channel: `${channel}`, position: `${position}`, name });
  }
  return letters;
}

async function evidenceIn({ askClickHouse, role }: Fleet, follower: Follower): Promise<Evidence> {
  const distinct =
    'SELECT any(channel) AS bus, event_id FROM audit_events GROUP BY tenant_id, occurred_at, event_id, id, fingerprint';
  const fromBuses = (rows: Seen[]): Seen[] => rows.filter(({ channel }) => channel !== 'annals');
  return {
    table: fromBuses(
      (await askClickHouse(distinct)).map((row) => ({ channel: `${row.bus}`, name: `${row.event_id}` })),
    ),
    listed: fromBuses(
      (await role('query').events()).map((row) => ({ channel: `${row.channel}`, name: `${row.eventId}` })),
    ),
    fed: fromBuses(follower.rows),
    letters: await lettersIn(role('query')),
  };
}

async function alertsIn({ askPostgres }: Fleet): Promise<Record<string, number>> {
  const counts = await askPostgres(`
    SELECT body::json #>> '{data,disposition}' AS disposition, count(*)::integer FROM annals.own_events
    WHERE subject LIKE '%.alert' GROUP BY 1 ORDER BY 1`);
  return Object.fromEntries(counts.map(({ disposition, count }) => [disposition, Number(count)]));
}

async function verdictOfLedger(fleet: Fleet): Promise<Pick<Outcome, 'findings' | 'intact'>> {
  const { stdout, stderr } = await fleet.verify();
  const lines = stdout.trim().split('\n');
  const { kind, intact } = JSON.parse(lines.pop() || '{}');
  assert.equal(kind, 'summary', stderr);
  return { findings: [...lines, ...fleet.alarms().map((line) => JSON.stringify(line))], intact };
}

/** `onStep` is told how many faults have begun. */
async function inflictAll(
  fleet: Fleet,
  faults: readonly Fault[],
  onStep: (begun: number) => void,
  say: (line: string) => void,
): Promise<void> {
  const mending = new Map<string, Promise<void>>();
  for (const [at, fault] of faults.entries()) {
    await mending.get(fault.target);
    onStep(at);
    await sleep(fault.afterMs);
    const someInFlight = async (): Promise<number> => (await fleet.inFlight()) || Promise.reject(new Error('none'));
    const inFlight = await eventually(someInFlight, IN_FLIGHT_PATIENCE_MS).catch(() => 0);
    const mend = await fleet.inflict(fault);
    const what = `${DESCRIPTIONS[fault.action]} ${fault.target}`;
    say(`${at + 1}. ${what} for ${(fault.lastsMs / 1000).toFixed(1)} s, with ${inFlight} in flight`);
    mending.set(fault.target, sleep(fault.lastsMs).then(mend));
    if (!fault.overlaps) await Promise.all(mending.values());
  }
  await Promise.all(mending.values());
}

/** If the fleet doesn't recover by itself, each role's last words are told. */
async function untilDrained(fleet: Fleet, say: (line: string) => void): Promise<void> {
  try {
    for (const bus of fleet.buses) {
      await eventually(async () => assert.equal(await bus.unsettled(), 0, `${bus.channel} is not drained`), DRAIN_MS);
    }
    for (const role of ROLES) await fleet.role(role).untilReady();
  } catch (error) {
    for (const name of ROLES) {
      const role = fleet.role(name);
      say(
        `${name}: ${await role.request('/readyz').then(
          ({ text }) => text,
          () => 'no answer',
        )}`,
      );
      for (const line of role.lines.filter(({ level }) => level !== 'info').slice(-5)) say(`  ${JSON.stringify(line)}`);
    }
    throw error;
  }
}

export async function runChaos(
  { messages, faults, seed, stores }: Size,
  say: (line: string) => void,
): Promise<Outcome> {
  await using cleanUp = new AsyncDisposableStack();
  const fleet = await (stores === 'embedded' ? startEmbeddedFleet : startFleet)(cleanUp);
  const schedule = scheduleFor(seed, faults, stores);
  const publishers = fleet.buses.map((bus) => new Publisher(bus));

  const follower = new Follower(fleet);
  const drained = cleanUp.adopt(new AbortController(), (controller) => controller.abort());
  const following = follower.follow(drained.signal);

  // Each fault has its share of the messages, sent ever more slowly, so that they last however long it does.
  let step = { begun: 0, at: performance.now() };
  let isOver = false;
  const shareDue = (): number => {
    const seconds = (performance.now() - step.at) / 1000;
    return isOver ? 1 : (step.begun + seconds / (seconds + 4)) / (faults + 1);
  };
  const publishing = publishers.map(async (publisher, at) => {
    const total = Math.floor((messages + at) / publishers.length);
    while (publisher.confirmed.length < total) {
      await publisher.publishUpTo(Math.floor(total * shareDue()));
      await sleep(PACE_MS);
    }
  });
  const onStep = (begun: number): void => {
    step = { begun, at: performance.now() };
  };
  const inflicting = inflictAll(fleet, schedule, onStep, say).finally(() => {
    isOver = true;
  });
  await Promise.all([inflicting, ...publishing]);

  await untilDrained(fleet, say);
  const confirmed = publishers.flatMap((publisher) => publisher.confirmed);
  drained.abort();
  await following;
  await follower.catchUp();
  const evidence = await evidenceIn(fleet, follower);
  const counts = { confirmed: confirmed.length, rows: evidence.listed.length, letters: evidence.letters.length };
  return { ...judge(confirmed, evidence), ...counts, alerts: await alertsIn(fleet), ...(await verdictOfLedger(fleet)) };
}
