import { Scale } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { call } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import type { Hold } from '../api/types.ts';
import { FilterChips } from '../search/filter-chips.tsx';
import { FilterFields, filtersIn } from '../search/filter-fields.tsx';
import { Caller } from '../session/caller.tsx';
import { Time, useClock } from '../time/time.tsx';
import { Ask } from '../ui/dialogs.tsx';
import { type Form, TextField } from '../ui/fields.tsx';
import { counted } from '../ui/figures.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { tell } from '../ui/toasts.tsx';

function Release({ id, reason }: Hold): ReactNode {
  const release = (form: Form): Promise<unknown> =>
    call('delete', '/v1/holds/{id}', { id, body: { reason: form.text('reason') || undefined } });
  return (
    <Ask
      button="Release"
      look="small"
      title="Release this hold"
      verb="Release"
      isDangerous
      stale="/v1/holds"
      act={release}
    >
      <p>
        Rows that are kept only by <bdi className="name">{reason}</bdi> can then be erased. The next retention run removes those that are past their retention.
      </p>
      <TextField label="Reason" name="reason" autoFocus />
    </Ask>
  );
}

function Covers({ filters, tenantId, alreadyRemoved }: Hold): ReactNode {
  const removed = alreadyRemoved.map(
    ({ cause, month, rows }) => `${rows === null ? 'rows' : counted(rows, 'row')} by ${cause} (${month})`,
  );
  return (
    <>
      <FilterChips filters={{ tenantId, ...filters }} />
      {removed.length > 0 && <small>Removed from this period before the hold was placed: {removed.join(', ')}</small>}
    </>
  );
}

function Status({ releasedAt, releasedBy, releaseReason }: Hold): ReactNode {
  if (!releasedAt) return <span className="badge info">Active</span>;
  return (
    <>
      <span className="badge plain">Released</span> <Time at={releasedAt} />
      {releasedBy && <Caller id={releasedBy} />}
      {releaseReason && <small>{releaseReason}</small>}
    </>
  );
}

const COLUMNS: Column<Hold>[] = [
  { head: 'Reason', cell: ({ reason }) => <bdi className="name">{reason}</bdi> },
  { head: 'Covers', cell: (hold) => <Covers {...hold} /> },
  {
    head: 'Placed',
    cell: ({ placedAt, placedBy }) => (
      <>
        <Time at={placedAt} />
        <Caller id={placedBy} />
      </>
    ),
  },
  { head: 'Status', cell: (hold) => <Status {...hold} /> },
  { head: 'Release', fit: 'actions', cell: (hold) => hold.status === 'active' && <Release {...hold} /> },
];

export default function HoldsPage(): ReactNode {
  const clock = useClock();
  const holds = useGet('/v1/holds');
  const warnedOf = useRef('');
  const matchingRows = useRef<number>(null);
  async function checkFilters(form: Form, signal: AbortSignal): Promise<void> {
    const filters = filtersIn(form, clock);
    // A hold with a mistyped id would cover nothing, so warn once if no row matches. If the count fails, place the hold
    // anyway.
    const found = await call('get', '/v1/stats', { query: { ...filters, interval: 'year' }, signal }).catch(() => null);
    signal.throwIfAborted();
    matchingRows.current = found?.total ?? null;
    if (found?.total === 0 && warnedOf.current !== JSON.stringify(filters)) {
      warnedOf.current = JSON.stringify(filters);
      throw new Error('No row matches this yet. Check the filters, or press “Place hold” again to cover rows that arrive later');
    }
  }
  async function place(form: Form): Promise<void> {
    const rows = matchingRows.current;
    await call('post', '/v1/holds', { body: { filters: filtersIn(form, clock), reason: form.text('reason') } });
    tell(`The hold is in force.${rows === null ? '' : ` A search with its filters finds ${counted(rows, 'row')}.`}`);
  }
  const add = (
    <Ask
      button="Place a hold"
      look="primary"
      title="Place a hold"
      verb="Place hold"
      stale="/v1/holds"
      check={checkFilters}
      act={place}
    >
      <FilterFields />
      <TextField
        label="Reason"
        name="reason"
        hint="Such as a case number. The reason and the filters stay in the ledger permanently."
        required
      />
    </Ask>
  );
  return (
    <Page title="Holds" about="A legal hold keeps matching rows from expiring or being erased, including rows that arrive later." actions={add}>
      <div className="card">
        <Loaded query={holds}>
          {({ data }) => (
            <Table
              label="Holds"
              columns={COLUMNS}
              items={data}
              keyOf={({ id }) => id}
              empty={
                <Empty Icon={Scale} title="No holds">
                  Place a hold when events must be kept for a case or an inquiry.
                </Empty>
              }
            />
          )}
        </Loaded>
      </div>
    </Page>
  );
}
