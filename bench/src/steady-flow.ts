// Publishes events to NATS at a steady rate, each with the current time.
import { setTimeout as sleep } from 'node:timers/promises';
import type { NatsBus } from '@annals/testkit';
import { buildSubject, encodeCloudEvent } from './data/messages.ts';
import { generateEvent } from './data/year.ts';

const TICK_MS = 10;
/** This is higher than the number of any event in a stored year, so that no id is used twice. */
const FIRST_EVENT_NUMBER = 100_000_000;

/** Resolves with each event's `time`, which is when it was published. */
export async function publishSteadily(bus: NatsBus, rate: number, seconds: number): Promise<Float64Array> {
  const times = new Float64Array(Math.round(rate * seconds));
  const began = Date.now();
  for (let sent = 0; sent < times.length; await sleep(TICK_MS)) {
    const now = Date.now();
    const time = new Date(now).toISOString();
    for (const due = Math.min(((now - began) * rate) / 1000, times.length); sent < due; times[sent++] = now) {
      const event = Object.assign(generateEvent(FIRST_EVENT_NUMBER + sent, 2 * FIRST_EVENT_NUMBER), { time });
      bus.nats.publish(buildSubject(bus, event), encodeCloudEvent(event));
    }
    await bus.nats.flush();
  }
  return times;
}
