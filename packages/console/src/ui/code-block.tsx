import type { ReactNode } from 'react';

/** A scrollable box of preformatted text. It is focusable so that the arrow keys can scroll it. */
export function CodeBlock({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the box scrolls
    // biome-ignore lint/a11y/useSemanticElements: the box is not part of a form
    <pre className="code" role="group" aria-label={label} tabIndex={0}>
      {children}
    </pre>
  );
}
