import './histogram.css';
import { AxisBottom, AxisLeft } from '@visx/axis';
import { useParentSize } from '@visx/responsive';
import { scaleLinear, scaleTime, scaleUtc } from '@visx/scale';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import type { Interval } from '../api/types.ts';
import type { Style } from '../time/clock.ts';
import type { Bounds } from '../time/period.ts';
import { useClock } from '../time/time.tsx';
import { counted } from '../ui/figures.ts';
import type { Counts } from './counts.ts';

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [112, 8, 90, 34, 18];
const STYLES: Record<Interval, Style> = {
  minute: 'dateMinute',
  hour: 'dateMinute',
  day: 'date',
  week: 'date',
  month: 'month',
  year: 'year',
};
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/**
 * A range of bars, by index. `anchor` is where the selection began, and `at` is where the pointer or the keyboard is.
 */
interface Choice {
  anchor: number;
  at: number;
}

export function Histogram({ counts, onZoom }: { counts: Counts; onZoom(bounds: Required<Bounds>): void }): ReactNode {
  const { bars, total, interval } = counts;
  const clock = useClock();
  const { parentRef, width } = useParentSize({ debounceTime: 0 });
  const [choice, setChoice] = useState<Choice | null>(null);
  const last = bars.length - 1;
  const x = (clock.zone === 'utc' ? scaleUtc : scaleTime)<number>({
    domain: [bars[0]?.from ?? 0, bars[last]?.to ?? 1],
    range: [LEFT, width - RIGHT],
  });
  const y = scaleLinear<number>({
    domain: [0, Math.max(2, ...bars.map(({ count }) => count))],
    range: [BOTTOM, TOP],
  }).nice(2);
  const levels = y.ticks(2).filter(Number.isInteger);

  const chosen = choice ? bars.slice(Math.min(choice.anchor, choice.at), Math.max(choice.anchor, choice.at) + 1) : [];
  const [first, final] = [chosen[0], chosen.at(-1)];
  const when = [...new Set([first, final])].map((bar) => bar && clock.show(bar.from, STYLES[interval])).join(' – ');
  const reading =
    first &&
    `${interval === 'week' ? 'Week of ' : ''}${when}: ${counted(
      chosen.reduce((sum, bar) => sum + bar.count, 0),
      'row',
    )}`;

  function zoom(): void {
    if (first && final) onZoom({ from: new Date(first.from).toISOString(), to: new Date(final.to).toISOString() });
    setChoice(null);
  }

  function point({ clientX, currentTarget, pointerId, type }: PointerEvent): void {
    const time = x.invert(clientX - currentTarget.getBoundingClientRect().left).getTime();
    const at = Math.max(
      bars.findLastIndex(({ from }) => from <= time),
      0,
    );
    const isDragging = currentTarget.hasPointerCapture(pointerId) && type !== 'pointerdown';
    setChoice((before) => ({ anchor: isDragging && before ? before.anchor : at, at }));
  }

  function press(event: KeyboardEvent): void {
    const { anchor = last, at: from = last } = choice ?? {};
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last }[event.key];
    if (event.key === 'Enter') zoom();
    if (to === undefined) return;
    event.preventDefault();
    const at = Math.min(Math.max(to, 0), last);
    setChoice({ anchor: event.shiftKey ? anchor : at, at });
  }

  /** Labels a tick with only what distinguishes it: the year, the month, the time, or at midnight the day. */
  function tickText(time: Date | { valueOf(): number }): string {
    const moment = time.valueOf();
    if (interval === 'year' || interval === 'month' || interval === 'week')
      return clock.show(moment, interval === 'year' ? 'year' : 'month');
    return clock.show(moment, clock.show(moment, 'minute') === '00:00' ? 'day' : 'minute');
  }

  return (
    <div className="histogram">
      <p className="row">
        <strong role="status">{counted(total, 'row')}</strong>
        <span className="muted push">{reading ?? (total > 0 && `By ${interval}. Drag to zoom`)}</span>
      </p>
      <div
        ref={parentRef}
        role="slider"
        tabIndex={0}
        aria-label="Rows over time. The arrow keys move, Shift extends the selection, and Enter zooms"
        aria-valuemin={0}
        aria-valuemax={Math.max(last, 0)}
        aria-valuenow={choice?.at ?? Math.max(last, 0)}
        aria-valuetext={reading}
        onKeyDown={press}
        onFocus={() => setChoice((before) => before ?? { anchor: last, at: last })}
        onBlur={() => setChoice(null)}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          point(event);
        }}
        onPointerMove={point}
        onPointerUp={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && zoom()}
        onPointerLeave={() => setChoice(null)}
      >
        {width > 0 && bars.length > 0 && (
          <svg width={width} height={HEIGHT} aria-hidden="true">
            {first && final && (
              <rect className="chosen" x={x(first.from)} width={x(final.to) - x(first.from)} height={BOTTOM} />
            )}
            {levels.map((level) => (
              <line key={level} x1={LEFT} x2={width - RIGHT} y1={y(level) + 0.5} y2={y(level) + 0.5} />
            ))}
            {bars.map((bar) => {
              const room = x(bar.to) - x(bar.from);
              const gap = Math.min(room / 5, 6);
              // The minimum height keeps a bar of one row visible beside bars of thousands.
              const height = bar.count && Math.max(BOTTOM - y(bar.count), 2);
              return (
                <rect
                  key={bar.from}
                  className={chosen.includes(bar) ? 'bar lit' : 'bar'}
                  x={x(bar.from) + gap / 2}
                  y={BOTTOM - height}
                  width={room - gap}
                  height={height}
                  rx={1.5}
                />
              );
            })}
            <AxisLeft
              scale={y}
              left={LEFT}
              tickValues={levels}
              tickFormat={(level) => compact.format(+level)}
              tickLength={4}
              hideAxisLine
              hideTicks
            />
            <AxisBottom
              scale={x}
              top={BOTTOM}
              numTicks={Math.max(Math.floor(width / 130), 4)}
              tickFormat={tickText}
              tickLength={4}
              hideAxisLine
            />
          </svg>
        )}
      </div>
    </div>
  );
}
