import { Asterisk, Eye, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Row } from '../api/types.ts';
import { shortened } from '../ui/figures.ts';
import { sentenceOf } from './sentence.ts';

const MAX_CHARACTERS = 120;
const MARKS = {
  create: [Plus, 'good'],
  read: [Eye, 'plain'],
  update: [Pencil, 'info'],
  delete: [Minus, 'bad'],
  other: [Asterisk, 'plain'],
} as const;

export function ActionMark({ action }: Pick<Row, 'action'>): ReactNode {
  const [Icon, tone] = MARKS[action];
  return (
    <span className={`mark ${tone}`} title={action}>
      <Icon />
    </span>
  );
}

/** Shortens a part of a sentence. A UUID is cut to its first eight and last four digits. */
const brief = (text: string): string =>
  shortened(text.replace(/^([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{8}([\da-f]{4})$/i, '$1…$2'), MAX_CHARACTERS);

/** Each part is in a `<bdi>`, so that right-to-left text in one part can't reorder the others. */
export function Said({ row, isWhole }: { row: Row; isWhole?: boolean }): ReactNode {
  const { actor, deed, thing } = sentenceOf(row, isWhole);
  return (
    <>
      <bdi className="name">{brief(actor)}</bdi> <bdi>{brief(deed)}</bdi>
      {thing && (
        <>
          {' '}
          <bdi className="name">{brief(thing)}</bdi>
        </>
      )}
    </>
  );
}
