// Compares what the brokers confirmed with what is stored. It imports nothing, so it can't share a fault with the pipeline.

/** A message that a broker confirmed. */
export interface Confirmed {
  channel: string;
  /** A good message's event id, or a bad one's whole text. */
  name: string;
  /** None for a bad message, which must be a dead letter. */
  rows: number;
}

export interface Seen {
  channel: string;
  name: string;
}

export interface Evidence {
  /** Each distinct row in ClickHouse's table: copies that a merge would drop count once. */
  table: Seen[];
  /** Each row that the API lists. */
  listed: Seen[];
  /** Each distinct row that the feed delivered. */
  fed: Seen[];
  letters: (Seen & { position: string })[];
}

/** The messages at fault, for each way of being so. */
export type Verdict = Record<'lost' | 'doubled' | 'wronglyQuarantined' | 'invented', string[]>;

const keyOf = ({ channel, name }: Seen): string => `${channel} ${name}`;

function tally(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

export function judge(confirmed: readonly Confirmed[], { table, listed, fed, letters }: Evidence): Verdict {
  const views = [table, listed, fed].map((rows) => tally(rows.map(keyOf)));
  const lettered = new Set(letters.map(keyOf));
  const bad = new Set(confirmed.filter(({ rows }) => rows === 0).map(keyOf));
  const known = new Set(confirmed.map(keyOf));
  const where = (isAtFault: (found: number, rows: number) => boolean): string[] =>
    confirmed
      .filter((message) => views.some((view) => isAtFault(view.get(keyOf(message)) ?? 0, message.rows)))
      .map(keyOf);
  // A publisher's resend of a bad message has a position of its own, and is rightly another letter.
  const places = tally(letters.map(({ channel, position, name }) => `${channel} ${name} at ${position}`));
  return {
    lost: [...where((found, rows) => found < rows), ...bad.difference(lettered)],
    doubled: [
      ...where((found, rows) => found > rows),
      ...[...places].flatMap(([place, count]) => (count > 1 ? place : [])),
    ],
    wronglyQuarantined: [...lettered.difference(bad)],
    invented: [...new Set([...table, ...listed, ...fed].map(keyOf)).difference(known)],
  };
}
