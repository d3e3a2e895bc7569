import type { ReactNode } from 'react';
import { CodeBlock } from '../ui/code-block.tsx';
import { LongText } from '../ui/long-text.tsx';

const MAX_CHARACTERS = 12_000;
const TOKEN = /("(?:[^"\\]|\\.)*"?:?)/;

/**
 * Highlights keys and strings. Text that has been expanded past `MAX_CHARACTERS` is left plain, so that it stays one
 * DOM node.
 */
function highlight(text: string): ReactNode {
  if (text.length > MAX_CHARACTERS + 1) return text;
  return text.split(TOKEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} dir="ltr" className={part.endsWith('":') ? 'muted' : 'string'}>
        {part}
      </bdi>
    ),
  );
}

export function JsonView({ text }: { text: string }): ReactNode {
  return (
    <LongText text={text} maxLength={MAX_CHARACTERS}>
      {(shown) => <CodeBlock label="The event as JSON">{highlight(shown)}</CodeBlock>}
    </LongText>
  );
}
