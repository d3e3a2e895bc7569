import type { ReactNode } from 'react';
import { fieldIn } from './fault.ts';

/** A rejection's sentence, with the failing field set apart. */
export function Why({ sentence }: { sentence: string }): ReactNode {
  const field = fieldIn(sentence) ?? '';
  return (
    <>
      {field && <code className="field-at-fault">{field}</code>}
      {sentence.slice(field.length)}
    </>
  );
}
