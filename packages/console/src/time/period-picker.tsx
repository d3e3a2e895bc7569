import './period-picker.css';
import { Popover, PopoverDisclosure, usePopoverStore } from '@ariakit/react';
import { CalendarDays, ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Amendment, useAddress } from '../shell/address.ts';
import { usePreferences } from '../shell/preferences.ts';
import { type Form, onSubmitted, Segmented, TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import type { Clock } from './clock.ts';
import { type Bounds, describeBounds, isInstant, type Period, PRESETS } from './period.ts';
import { useClock } from './time.tsx';

const ZONES = [
  { value: 'local', label: 'Local' },
  { value: 'utc', label: 'UTC' },
] as const;

export function BoundsFields({ from, to }: Bounds): ReactNode {
  const clock = useClock();
  const field = (label: string, name: string, time: string | undefined): ReactNode => (
    <TextField
      label={label}
      name={name}
      type="datetime-local"
      max="9999-12-31T23:59"
      defaultValue={clock.toInput(time && isInstant(time) ? time : undefined)}
    />
  );
  return (
    <div className="columns">
      {field(`From (${clock.name})`, 'from', from)}
      {field('Until', 'to', to)}
    </div>
  );
}

/**
 * Reads the period from a form. A field that wasn't edited keeps its previous timestamp, because a local time is
 * ambiguous in the hour when daylight saving ends.
 */
export function boundsIn(form: Form, clock: Clock, before: Bounds = {}): Bounds {
  function bound(name: keyof Bounds): string | undefined {
    const [typed, old] = [form.text(name), before[name]];
    return old && isInstant(old) && clock.toInput(old) === typed ? old : clock.fromInput(typed);
  }
  return { from: bound('from'), to: bound('to') };
}

function OwnBounds({ period, choose }: { period: Period; choose(amendment: Amendment): void }): ReactNode {
  const clock = useClock();
  const [isBackwards, setBackwards] = useState(false);
  function apply(form: Form): void {
    const { from, to } = boundsIn(form, clock, period);
    if (from && to && from >= to) setBackwards(true);
    else choose({ from, to, range: from || to ? null : 'all' });
  }
  return (
    <form className="stack" onSubmit={onSubmitted(apply)}>
      <BoundsFields {...period} />
      {isBackwards && <Notice tone="bad">The period must end after it begins</Notice>}
      <button type="submit" className="button primary">
        Apply
      </button>
    </form>
  );
}

export function PeriodPicker({ period, onChosen }: { period: Period; onChosen(): void }): ReactNode {
  const { amend } = useAddress();
  const clock = useClock();
  const popover = usePopoverStore({ placement: 'bottom-end' });
  function choose(amendment: Amendment): void {
    amend({ from: null, to: null, ...amendment, ...(amendment.to && { live: null }) });
    onChosen();
    popover.hide();
  }
  return (
    <>
      <PopoverDisclosure store={popover} className="button">
        <CalendarDays />
        <span className="unseen">Period: </span>
        <span className="clip">{PRESETS.get(period.preset ?? '')?.label ?? describeBounds(period, clock)}</span>
        <ChevronDown />
      </PopoverDisclosure>
      <Popover
        store={popover}
        className="popover period"
        aria-label="Period"
        gutter={6}
        overflowPadding={12}
        unmountOnHide
      >
        <div>
          {Array.from(PRESETS, ([range, { label }]) => (
            <button
              key={range}
              type="button"
              className="option"
              aria-pressed={range === period.preset}
              onClick={() => choose({ range })}
            >
              {label}
            </button>
          ))}
        </div>
        <OwnBounds period={period} choose={choose} />
      </Popover>
      <Segmented
        label="Time zone"
        options={ZONES}
        value={clock.zone}
        onChange={(zone) => {
          usePreferences.setState({ zone });
          amend({ tz: zone });
        }}
      />
    </>
  );
}
