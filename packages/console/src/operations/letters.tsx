import './letters.css';
import { MailCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useGet, usePaged } from '../api/queries.ts';
import type { DeadLetter } from '../api/types.ts';
import { useAddress } from '../shell/address.ts';
import { AddressWarning } from '../shell/address-warning.tsx';
import { Time } from '../time/time.tsx';
import { Segmented } from '../ui/fields.tsx';
import { count } from '../ui/figures.ts';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { type Column, PagedTable } from '../ui/table.tsx';
import { LetterDrawer } from './letter-drawer.tsx';
import { CHANNELS, REASONS } from './names.ts';
import { Discard, ReplayMany } from './settle.tsx';
import { Why } from './why.tsx';

const POLL_MS = 5000;
const STATUSES = [
  { value: 'open', label: 'Open' },
  { value: 'replayed', label: 'Replayed' },
  { value: 'discarded', label: 'Discarded' },
] as const;

export default function LettersPage(): ReactNode {
  const { params, amend, amended } = useAddress();
  const status = STATUSES.find(({ value }) => value === params.get('status'))?.value ?? 'open';
  const [reason, opened] = [params.get('reason'), params.get('letter')];
  const counts = useGet('/v1/dead-letters/reasons', {}, { refetchInterval: POLL_MS });
  const reasons = counts.data?.data ?? [];
  const list = usePaged('/v1/dead-letters', { status, reason }, () => POLL_MS);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const chosen = (list.data ?? []).filter(({ id }) => ticked.has(id)).map(({ id }) => id);
  const shown = reasons.filter((group) => !reason || group.reason === reason);
  const open = shown.reduce((sum, group) => sum + group.count, 0);

  const columns: Column<DeadLetter>[] = [
    {
      head: 'Error',
      cell: ({ id, message, reason }) => (
        <div className="letter">
          {status === 'open' && (
            <input
              type="checkbox"
              aria-label={`Select: ${message}`}
              checked={ticked.has(id)}
              onChange={() => setTicked(ticked.symmetricDifference(new Set([id])))}
            />
          )}
          <div>
            <Link to={amended({ letter: id })}>
              <Why sentence={message || 'Erased'} />
            </Link>
            <small>{REASONS[reason].label}</small>
          </div>
        </div>
      ),
    },
    {
      head: 'From',
      cell: ({ channel, address }) => (
        <>
          {CHANNELS[channel]}
          <small>{address}</small>
        </>
      ),
    },
    { head: 'Attempts', fit: 'number', cell: ({ attempts }) => count(attempts) },
    { head: 'Failed', fit: 'snug', cell: ({ failedAt }) => <Time at={failedAt} /> },
  ];

  // "All" stops at the last dead letter that was counted, so that a later arrival is not discarded unseen.
  const to = new Date(Math.max(0, ...shown.map(({ lastFailedAt }) => Date.parse(lastFailedAt))) + 1).toISOString();
  const [which, settle] =
    chosen.length > 0
      ? ['selected', { filters: { id: chosen }, number: chosen.length }]
      : ['all', { filters: { ...(reason && { reason }), to }, number: open }];
  const actions = status === 'open' && open > 0 && (
    <>
      <ReplayMany {...settle} label={`Replay ${which}`} look="small" onDone={() => setTicked(new Set())} />
      <Discard {...settle} label={`Discard ${which}`} look="small" />
    </>
  );

  return (
    <Page
      title="Dead letters"
      about="Messages that couldn't be stored. Each is kept in full until it is replayed or discarded."
      actions={
        <Segmented
          label="Status"
          options={STATUSES}
          value={status}
          onChange={(status) => amend({ status, reason: null })}
        />
      }
    >
      <AddressWarning used={{ status, reason, letter: opened }} />
      {status === 'open' && counts.error && (
        <Notice tone="warn">The open dead letters can't be counted now. {counts.error.message}</Notice>
      )}
      {status === 'open' && reasons.length > 0 && (
        <section className="reasons" aria-label="By reason">
          {reasons.map((group) => (
            <button
              key={group.reason}
              type="button"
              className="card"
              aria-pressed={group.reason === reason}
              onClick={() => amend({ reason: group.reason === reason ? null : group.reason })}
            >
              <span className="muted">{REASONS[group.reason].label}</span>
              <strong>{count(group.count)}</strong>
              <small>
                Last <Time at={group.lastFailedAt} as="ago" />
              </small>
            </button>
          ))}
        </section>
      )}
      <Card
        title={Object.entries(REASONS).find(([name]) => name === reason)?.[1].label ?? 'Every reason'}
        actions={actions}
      >
        <PagedTable
          label="Dead letters"
          list={list}
          columns={columns}
          empty={
            <Empty Icon={MailCheck} title={`No ${status} dead letters`}>
              {reason && <Link to={amended({ reason: null })}>See every reason</Link>}
            </Empty>
          }
        />
      </Card>
      {opened && <LetterDrawer key={opened} id={opened} />}
    </Page>
  );
}
