// Decides when the made-up services publish. The times count back from now, because retention would remove events
// that had fixed dates.

import type { DemoMessage, Publisher } from './publishers/publisher.ts';
import { SeededRandom } from './seeded-random.ts';

const HOUR_MS = 3_600_000;
const MONTH_HOURS = 30 * 24;
const RARE_CYCLE_DAYS = 28;
const RARE_HOUR = 10;

export interface ScheduledMessage {
  publishedAt: number;
  /** The message's position on its bus, which is the same at every start of the demo. */
  position: string;
  message: DemoMessage;
}

/** Returns 1 in working hours, and less at night and at weekends. */
function getActivityLevel(time: Date): number {
  const [hour, isWeekend] = [time.getUTCHours(), time.getUTCDay() % 6 === 0];
  return (hour >= 7 && hour < 18 ? 1 : 0.15) * (isWeekend ? 0.35 : 1);
}

export function generateMessagesAt(
  publisher: Publisher,
  publishedAt: number,
  generate = publisher.ordinary,
): ScheduledMessage[] {
  const messages = generate(
    new SeededRandom(`${publisher.address} ${publishedAt}`),
    new Date(publishedAt).toISOString(),
  );
  return messages.map((message, index) => ({ publishedAt, position: `${publishedAt}.${index}`, message }));
}

export function generateMonth(publisher: Publisher, now: number): ScheduledMessage[] {
  const scheduled: ScheduledMessage[] = [];
  const thisHour = Math.floor(now / HOUR_MS);
  for (let hour = thisHour - MONTH_HOURS + 1; hour <= thisHour; hour++) {
    const random = new SeededRandom(`${publisher.address} hour ${hour}`);
    const pickTime = (): number => hour * HOUR_MS + random.below(HOUR_MS);
    const count = Math.floor(
      (publisher.actionsPerHour * getActivityLevel(new Date(hour * HOUR_MS)) * random.below(200) + random.below(100)) /
        100,
    );
    for (let generated = 0; generated < count; generated++)
      scheduled.push(...generateMessagesAt(publisher, pickTime()));
    const rare = hour % 24 === RARE_HOUR && publisher.rare[Math.floor(hour / 24) % RARE_CYCLE_DAYS];
    if (rare) scheduled.push(...generateMessagesAt(publisher, pickTime(), rare));
  }
  return scheduled.filter(({ publishedAt }) => publishedAt <= now).sort((a, b) => a.publishedAt - b.publishedAt);
}
