import type { ReactNode } from 'react';
import type { Row } from '../api/types.ts';
import { truncate } from '../ui/format.ts';
import { buildSentence } from './sentence.ts';

const MAX_CHARACTERS = 120;

/** Shortens a part of a sentence. A UUID is cut to its first eight and last four digits. */
const abbreviate = (text: string): string =>
  truncate(text.replace(/^([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{8}([\da-f]{4})$/i, '$1…$2'), MAX_CHARACTERS);

/** Each part is in a `<bdi>`, so that right-to-left text in one part can't reorder the others. */
export function EventSentence({ row, isCollapsed }: { row: Row; isCollapsed?: boolean }): ReactNode {
  const { actor, predicate, target } = buildSentence(row, isCollapsed);
  return (
    <>
      <bdi className="name">{abbreviate(actor)}</bdi> <bdi>{abbreviate(predicate)}</bdi>
      {target && (
        <>
          {' '}
          <bdi className="name">{abbreviate(target)}</bdi>
        </>
      )}
    </>
  );
}
