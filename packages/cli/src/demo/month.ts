// When the made-up services publish. Times count back from now, since retention applies to them.
import { SeededRandom } from './lot.ts';
import type { Publisher, Sent } from './publishers/publisher.ts';

const HOUR_MS = 3_600_000;
const HOURS = 30 * 24;
const RARE_EVERY_DAYS = 28;
const RARE_HOUR = 10;

export interface Posting {
  at: number;
  /** The same at every start. */
  position: string;
  message: Sent;
}

/** Working days are busy, and nights and weekends quiet. */
function paceAt(time: Date): number {
  const [hour, isWeekend] = [time.getUTCHours(), time.getUTCDay() % 6 === 0];
  return (hour >= 7 && hour < 18 ? 1 : 0.15) * (isWeekend ? 0.35 : 1);
}

export function postingsAt(publisher: Publisher, at: number, teller = publisher.ordinary): Posting[] {
  const messages = teller(new SeededRandom(`${publisher.address} ${at}`), new Date(at).toISOString());
  return messages.map((message, index) => ({ at, position: `${at}.${index}`, message }));
}

export function monthOf(publisher: Publisher, now: number): Posting[] {
  const postings: Posting[] = [];
  const thisHour = Math.floor(now / HOUR_MS);
  for (let hour = thisHour - HOURS + 1; hour <= thisHour; hour++) {
    const lot = new SeededRandom(`${publisher.address} hour ${hour}`);
    const moment = (): number => hour * HOUR_MS + lot.below(HOUR_MS);
    const count = Math.floor(
      (publisher.hourly * paceAt(new Date(hour * HOUR_MS)) * lot.below(200) + lot.below(100)) / 100,
    );
    for (let made = 0; made < count; made++) postings.push(...postingsAt(publisher, moment()));
    const rare = hour % 24 === RARE_HOUR && publisher.rare[Math.floor(hour / 24) % RARE_EVERY_DAYS];
    if (rare) postings.push(...postingsAt(publisher, moment(), rare));
  }
  return postings.filter(({ at }) => at <= now).sort((a, b) => a.at - b.at);
}
