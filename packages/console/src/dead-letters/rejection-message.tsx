import type { ReactNode } from 'react';
import { parseFieldPath } from './error-location.ts';

/** A dead letter's error message, with the invalid field highlighted. */
export function RejectionMessage({ message }: { message: string }): ReactNode {
  const field = parseFieldPath(message) ?? '';
  return (
    <>
      {field && <code className="invalid-field">{field}</code>}
      {message.slice(field.length)}
    </>
  );
}
