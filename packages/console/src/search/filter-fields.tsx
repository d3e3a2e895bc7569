// The form fields for entering filters, which use the search box's syntax.
import type { ReactNode } from 'react';
import type { Filters } from '../api/types.ts';
import type { Clock } from '../time/clock.ts';
import { BoundsFields, boundsIn } from '../time/period-picker.tsx';
import { type Form, TextField } from '../ui/fields.tsx';
import { parseSearch } from './syntax.ts';

export function FilterFields(): ReactNode {
  return (
    <>
      <TextField
        label="Events"
        name="search"
        placeholder="Every event"
        hint={
          <>
            As in the search box, such as <code>person:pat_1042</code> or <code>actor:ada type:order.*</code>
          </>
        }
        autoFocus
      />
      <BoundsFields />
    </>
  );
}

export const filtersIn = (form: Form, clock: Clock): Filters => ({
  ...parseSearch(form.text('search')),
  ...boundsIn(form, clock),
});
