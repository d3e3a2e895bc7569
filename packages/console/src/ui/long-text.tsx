import { type ReactNode, useState } from 'react';
import { formatCount, truncate } from './format.ts';

interface LongTextProps {
  text: string;
  /** How many characters are shown until the user asks for the whole text. */
  maxLength: number;
  children(shown: string): ReactNode;
}

export function LongText({ text, maxLength, children }: LongTextProps): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  return (
    <>
      {children(isExpanded ? text : truncate(text, maxLength))}
      {text.length > maxLength && (
        <div>
          <button type="button" className="button small" onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? 'Show less' : `Show all ${formatCount(text.length, 'character')}`}
          </button>
        </div>
      )}
    </>
  );
}
