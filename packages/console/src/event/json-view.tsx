import type { ReactNode } from 'react';
import { Code, LongText } from '../ui/long-text.tsx';

const MAX_CHARACTERS = 12_000;
const TOKEN = /("(?:[^"\\]|\\.)*"?:?)/;

/**
 * Highlights keys and strings. Text that has been expanded past `MAX_CHARACTERS` is left plain, so that it stays one
 * DOM node.
 */
function coloured(text: string): ReactNode {
  if (text.length > MAX_CHARACTERS + 1) return text;
  return text.split(TOKEN).map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <bdi key={at} dir="ltr" className={part.endsWith('":') ? 'muted' : 'string'}>
        {part}
      </bdi>
    ),
  );
}

export function JsonView({ text }: { text: string }): ReactNode {
  return (
    <LongText text={text} most={MAX_CHARACTERS}>
      {(shown) => <Code label="The event as JSON">{coloured(shown)}</Code>}
    </LongText>
  );
}
