// Events of this very moment, published to NATS at a steady rate.
import { setTimeout as sleep } from 'node:timers/promises';
import type { NatsBus } from '@annals/testkit';
import { asCloudEvent, subjectOf } from './data/messages.ts';
import { happening } from './data/year.ts';

const TICK_MS = 10;
/** Beyond any stored year, so that no id comes twice. */
const FIRST = 100_000_000;

/** Resolves with each event's `time`, which is when it was published. */
export async function publishSteadily(bus: NatsBus, rate: number, seconds: number): Promise<Float64Array> {
  const times = new Float64Array(Math.round(rate * seconds));
  const began = Date.now();
  for (let sent = 0; sent < times.length; await sleep(TICK_MS)) {
    const now = Date.now();
    const time = new Date(now).toISOString();
    for (const due = Math.min(((now - began) * rate) / 1000, times.length); sent < due; times[sent++] = now) {
      const event = Object.assign(happening(FIRST + sent, 2 * FIRST), { time });
      bus.nats.publish(subjectOf(bus, event), asCloudEvent(event));
    }
    await bus.nats.flush();
  }
  return times;
}
