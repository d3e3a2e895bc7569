/** The subjects that two patterns both match, as a pattern. `null` if there are none. */
export function intersection(a: string, b: string): string | null {
  const [left, right] = [a.split('.'), b.split('.')];
  const common: string[] = [];
  for (const [at, token] of left.entries()) {
    const other = right[at];
    if (other === undefined) return null;
    if (token === '>') return [...common, ...right.slice(at)].join('.');
    if (other === '>') return [...common, ...left.slice(at)].join('.');
    if (token !== other && token !== '*' && other !== '*') return null;
    common.push(token === '*' ? other : token);
  }
  return left.length === right.length ? common.join('.') : null;
}

export const covers = (wide: string, narrow: string): boolean => intersection(wide, narrow) === narrow;

/** The patterns that no other one of them covers. */
export function widest(patterns: readonly string[]): string[] {
  const distinct = [...new Set(patterns)];
  return distinct.filter((pattern) => !distinct.some((other) => other !== pattern && covers(other, pattern)));
}

/**
 * The filters that read a pattern from a stream with these subjects. That is the pattern itself where it can be,
 * so that the consumer stays right when the stream gains subjects. Old servers refuse one that only overlaps.
 */
export function filtersFor(pattern: string, streamSubjects: readonly string[]): string[] {
  if (streamSubjects.some((subject) => covers(subject, pattern) || covers(pattern, subject))) return [pattern];
  return streamSubjects.flatMap((subject) => intersection(subject, pattern) ?? []);
}
