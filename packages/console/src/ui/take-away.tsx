import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { tellFailure } from './toasts.tsx';

/** Starts an ordinary browser download, which streams straight to disk. */
export function download(href: string, name = ''): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveAs(name: string, content: BlobPart): void {
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  download(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * Renders nothing without the clipboard API, which browsers deny to a page that came over plain HTTP from another
 * machine.
 */
export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  if (!navigator.clipboard) return null;
  return (
    <button
      type="button"
      className="button small"
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text), tellFailure)}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check /> : <Copy />}
      {label}
    </button>
  );
}
