import './drawer.css';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';
import { memberOf, pretty } from '../api/exact-json.ts';
import { useGet } from '../api/queries.ts';
import type { Row } from '../api/types.ts';
import { useAddress } from '../shell/address.ts';
import { Time } from '../time/time.tsx';
import { Modal } from '../ui/dialogs.tsx';
import { shortened } from '../ui/figures.ts';
import { Facts, Part } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { CopyButton } from '../ui/take-away.tsx';
import { Details } from './details.tsx';
import { changesOf, differencesBetween, factsOf } from './differences.ts';
import { JsonView } from './json-view.tsx';
import { ProofCheck } from './proof.tsx';
import { relationsOf } from './relations.ts';
import { ActionMark, Said } from './said.tsx';
import { SideBySide } from './side-by-side.tsx';

function textOf(value: unknown): string | undefined {
  return value === undefined ? value : shortened(typeof value === 'string' ? value : JSON.stringify(value), 1000);
}

function Changes({ row }: { row: Row }): ReactNode {
  const differences = changesOf(row);
  const [reason, delta] = ['reason', 'delta'].map((part) => textOf(memberOf(row.changes, part)));
  return (
    <Part title="What changed">
      {differences.length > 0 && <SideBySide differences={differences} />}
      {(reason || delta) && <Facts of={{ Reason: reason, Delta: delta }} />}
    </Part>
  );
}

function Revisions({ row, revisions }: { row: Row; revisions: readonly Row[] }): ReactNode {
  return (
    <Part title="Revisions">
      <p className="muted">
        The publisher sent this event more than once, with different facts. Every version is kept.
      </p>
      {revisions.map((revision) => (
        <div key={pretty(revision)} className="stack tight">
          <p>
            Received <Time at={revision.receivedAt} as="exact" />
          </p>
          <SideBySide
            differences={differencesBetween(factsOf(revision), factsOf(row))}
            heads={['That version', 'This version']}
          />
        </div>
      ))}
    </Part>
  );
}

function Event({ row, revisions }: { row: Row; revisions: Row[] }): ReactNode {
  const versions = useMemo(() => [row, ...revisions], [row, revisions]);
  const json = useMemo(() => pretty(row), [row]);
  const relations = relationsOf(row);
  return (
    <>
      <p className="row when">
        <ActionMark action={row.action} />
        <Time at={row.occurredAt} as="exact" />
        <span className="push">
          <CopyButton text={location.href} label="Copy link" />
        </span>
      </p>
      <ProofCheck id={row.id} versions={versions} />
      {revisions.some(({ occurredAt }) => occurredAt !== row.occurredAt) && (
        <Notice tone="warn">
          This event was sent with more than one timestamp, and is listed at each of them. This version has the latest timestamp. The others are under Revisions.
        </Notice>
      )}
      {row.changes !== null && <Changes row={row} />}
      <Details row={row} />
      {relations.length > 0 && (
        <Part title="Related">
          <p className="row">
            {relations.map(({ label, to }) => (
              <Link key={label} className="button small" to={to}>
                {label}
              </Link>
            ))}
          </p>
        </Part>
      )}
      {revisions.length > 0 && <Revisions row={row} revisions={revisions} />}
      <Part title="JSON" actions={<CopyButton text={json} />}>
        <JsonView text={json} />
      </Part>
    </>
  );
}

export default function EventDrawer({ id }: { id: string }): ReactNode {
  const { amend } = useAddress();
  const event = useGet('/v1/events/{id}', { id });
  return (
    <Modal
      isDrawer
      isLight
      title={event.data ? <Said row={event.data.data} /> : 'Event'}
      onClose={() => amend({ event: null })}
    >
      <Loaded query={event} lines={12}>
        {({ data, revisions }) => <Event key={data.id} row={data} revisions={revisions} />}
      </Loaded>
    </Modal>
  );
}
