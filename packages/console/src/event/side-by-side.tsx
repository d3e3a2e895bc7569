import './side-by-side.css';
import { type ReactNode, useState } from 'react';
import { pretty } from '../api/exact-json.ts';
import { counted, shortened } from '../ui/figures.ts';
import { Code, LongText } from '../ui/long-text.tsx';
import { type Difference, isUnchanged } from './differences.ts';

const FIELDS_AT_ONCE = 50;
const MAX_CHARACTERS = 400;

/** Shows a value as JSON, so that "7" and 7, or "null" and null, don't look alike. */
function Side({ value, tone }: { value: unknown; tone: string }): ReactNode {
  if (value === undefined) return <td className="muted">—</td>;
  return (
    <td className={tone}>
      <LongText text={pretty(value)} most={MAX_CHARACTERS}>
        {(shown) => (shown.length > MAX_CHARACTERS + 1 ? <Code label="Value">{shown}</Code> : <pre>{shown}</pre>)}
      </LongText>
    </td>
  );
}

interface SideBySideProps {
  differences: readonly Difference[];
  heads?: [string, string];
  /** Replaces the column headers with an arrow, for a list in which the headers would repeat. */
  isCompact?: boolean;
}

export function SideBySide({ differences, heads = ['Before', 'After'], isCompact }: SideBySideProps): ReactNode {
  const [most, setMost] = useState(FIELDS_AT_ONCE);
  return (
    <>
      <table className={isCompact ? 'side-by-side compact' : 'side-by-side'}>
        <thead>
          <tr>
            {['Field', ...heads].map((head) => (
              <th key={head} scope="col">
                <span className={isCompact ? 'unseen' : undefined}>{head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {differences.slice(0, most).map(({ field, before, after }) => (
            <tr key={field} data-same={isUnchanged({ field, before, after })}>
              <th scope="row">
                <bdi>{shortened(field, MAX_CHARACTERS)}</bdi>
              </th>
              <Side value={before} tone="bad" />
              <Side value={after} tone="good" />
            </tr>
          ))}
        </tbody>
      </table>
      {differences.length > most && (
        <p>
          <button type="button" className="button small" onClick={() => setMost(most * 4)}>
            Show more of the {counted(differences.length, 'field')}
          </button>
        </p>
      )}
    </>
  );
}
