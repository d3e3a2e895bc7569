import './side-by-side.css';
import { type ReactNode, useState } from 'react';
import { formatJson } from '../api/exact-json.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { formatCount, truncate } from '../ui/format.ts';
import { LongText } from '../ui/long-text.tsx';
import { type Difference, isUnchanged } from './differences.ts';

const INITIAL_FIELDS = 50;
const MAX_CHARACTERS = 400;

/** Shows a value as JSON, so that "7" and 7, or "null" and null, don't look alike. */
function ValueCell({ value, tone }: { value: unknown; tone: string }): ReactNode {
  if (value === undefined) return <td className="muted">—</td>;
  return (
    <td className={tone}>
      <LongText text={formatJson(value)} maxLength={MAX_CHARACTERS}>
        {(shown) =>
          shown.length > MAX_CHARACTERS + 1 ? <CodeBlock label="Value">{shown}</CodeBlock> : <pre>{shown}</pre>
        }
      </LongText>
    </td>
  );
}

interface SideBySideProps {
  differences: readonly Difference[];
  headers?: [string, string];
  /** Replaces the column headers with an arrow, for a list in which the headers would repeat. */
  isCompact?: boolean;
}

export function SideBySide({ differences, headers = ['Before', 'After'], isCompact }: SideBySideProps): ReactNode {
  const [maxFields, setMaxFields] = useState(INITIAL_FIELDS);
  return (
    <>
      <table className={isCompact ? 'side-by-side compact' : 'side-by-side'}>
        <thead>
          <tr>
            {['Field', ...headers].map((header) => (
              <th key={header} scope="col">
                <span className={isCompact ? 'visually-hidden' : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {differences.slice(0, maxFields).map(({ field, before, after }) => (
            <tr key={field} data-same={isUnchanged({ field, before, after })}>
              <th scope="row">
                <bdi>{truncate(field, MAX_CHARACTERS)}</bdi>
              </th>
              <ValueCell value={before} tone="bad" />
              <ValueCell value={after} tone="good" />
            </tr>
          ))}
        </tbody>
      </table>
      {differences.length > maxFields && (
        <p>
          <button type="button" className="button small" onClick={() => setMaxFields(maxFields * 4)}>
            Show more of the {formatCount(differences.length, 'field')}
          </button>
        </p>
      )}
    </>
  );
}
