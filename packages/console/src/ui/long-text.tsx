import { type ReactNode, useState } from 'react';
import { counted, shortened } from './figures.ts';

/** A box that scrolls, and so must take the focus for the arrow keys to work in it. */
export function Code({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    // biome-ignore lint/a11y/useSemanticElements: it is no part of a form
    <pre className="code" role="group" aria-label={label} tabIndex={0}>
      {children}
    </pre>
  );
}

interface LongTextProps {
  text: string;
  /** The characters that show until all are asked for. */
  most: number;
  children(shown: string): ReactNode;
}

export function LongText({ text, most, children }: LongTextProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      {children(isWhole ? text : shortened(text, most))}
      {text.length > most && (
        <div>
          <button type="button" className="button small" onClick={() => setWhole(!isWhole)}>
            {isWhole ? 'Show less' : `Show all ${counted(text.length, 'character')}`}
          </button>
        </div>
      )}
    </>
  );
}
