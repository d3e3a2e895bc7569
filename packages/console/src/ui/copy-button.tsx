import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { showErrorToast } from './toasts.tsx';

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
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text), showErrorToast)}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check /> : <Copy />}
      {label}
    </button>
  );
}
