import type { ReactNode } from 'react';
import { TextField } from '../ui/fields.tsx';

/** A field that keeps its form from being submitted until the user has typed the phrase. */
export function TypeToConfirm({ phrase }: { phrase: string }): ReactNode {
  return (
    <TextField
      // A new phrase resets the field, so that text typed for one row count does not confirm another.
      key={phrase}
      label={`Type “${phrase}” to confirm`}
      required
      autoFocus
      onInput={({ currentTarget: input }) =>
        input.setCustomValidity(input.value.trim() === phrase ? '' : `Type “${phrase}”`)
      }
    />
  );
}
