import type { ReactNode } from 'react';
import { TextField } from '../ui/fields.tsx';

/** Its form can't be sent until the phrase has been typed. */
export function TypeToConfirm({ phrase }: { phrase: string }): ReactNode {
  return (
    <TextField
      // What was typed for one count doesn't confirm another.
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
