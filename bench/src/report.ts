// What a measure prints.
export interface Line {
  label: string;
  figures: string;
  /** Absent where nothing is demanded. */
  met?: boolean;
}

export interface Report {
  title: string;
  lines: Line[];
}

export type Reach = { atLeast: number } | { atMost: number };

export const MEMORY: Reach = { atMost: 512 };

export const show = (value: number): string =>
  value.toLocaleString('en', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** The value that this share of them is at or under. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** The median and the range. The median is what is judged. */
export function figure(label: string, values: readonly number[], reach?: Reach): Line {
  const usual = median(values);
  const range = values.length > 1 ? ` (${show(Math.min(...values))} to ${show(Math.max(...values))})` : '';
  const figures = show(usual) + range;
  if (!reach) return { label, figures };
  return 'atLeast' in reach
    ? { label, figures: `${figures}, wanted ${reach.atLeast} or more`, met: usual >= reach.atLeast }
    : { label, figures: `${figures}, wanted ${reach.atMost} or less`, met: usual <= reach.atMost };
}

/** Each round is compared with itself, so that a slow minute of the machine counts against both sides. */
export function ratio(label: string, above: readonly number[], below: readonly number[], reach?: Reach): Line {
  const ratios = above.map((value, round) => value / (below[round] ?? Number.NaN));
  return figure(label, ratios, reach);
}

export function textOf({ title, lines }: Report): string {
  const width = Math.max(...lines.map(({ label }) => label.length)) + 3;
  const verdict = (met?: boolean): string => (met === undefined ? '' : met ? ': met' : ': MISSED');
  return [title, ...lines.map(({ label, figures, met }) => `  ${label.padEnd(width)}${figures}${verdict(met)}`)].join(
    '\n',
  );
}
