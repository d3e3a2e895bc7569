import type { ReactNode } from 'react';
import { fieldIn } from './fault.ts';

/** A dead letter's error message, with the invalid field highlighted. */
export function Why({ sentence }: { sentence: string }): ReactNode {
  const field = fieldIn(sentence) ?? '';
  return (
    <>
      {field && <code className="field-at-fault">{field}</code>}
      {sentence.slice(field.length)}
    </>
  );
}
