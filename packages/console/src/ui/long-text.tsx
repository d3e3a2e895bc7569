import { type ReactNode, useState } from 'react';
import { counted, shortened } from './figures.ts';

/** A scrollable box of preformatted text. It is focusable so that the arrow keys can scroll it. */
export function Code({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the box scrolls
    // biome-ignore lint/a11y/useSemanticElements: the box is not part of a form
    <pre className="code" role="group" aria-label={label} tabIndex={0}>
      {children}
    </pre>
  );
}

interface LongTextProps {
  text: string;
  /** How many characters are shown until the user asks for the whole text. */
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
