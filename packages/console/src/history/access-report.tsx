import { useQuery } from '@tanstack/react-query';
import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../api/client.ts';
import type { Filters } from '../api/types.ts';
import { actorOf, hasFailed, sentenceOf } from '../event/sentence.ts';
import { nameOf, useMe } from '../session/me.ts';
import { useAddress } from '../shell/address.ts';
import { describeBounds } from '../time/period.ts';
import { Time, useClock } from '../time/time.tsx';
import { count } from '../ui/figures.ts';
import { Facts, Figures } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { type Access, type AccessLog, readReport, totalsOf } from './accesses.ts';
import { MixedTenants, NO_HISTORY } from './timeline.tsx';

/** The report has a limit because all of its lines are rendered at once, so that all of them print. */
const MAX_EVENTS = 5000;
const ROWS_PER_PAGE = 1000;

const accessLog = (filters: Filters, signal: AbortSignal): AccessLog => ({
  readPage: (cursor) =>
    call('get', '/v1/events', { query: { ...filters, order: 'asc', limit: ROWS_PER_PAGE, cursor }, signal }),
  async readVersions(id) {
    const { data, revisions } = await call('get', '/v1/events/{id}', { id, signal });
    return [data, ...revisions];
  },
});

function When({ row }: { row: Access }): ReactNode {
  return (
    <>
      <Time at={row.occurredAt} as="dateSecond" />
      {row.otherTimes.map((time) => (
        <small key={time}>
          Also sent as <Time at={time} as="dateSecond" />
        </small>
      ))}
    </>
  );
}

/** Several actors may share an email address, so the actor's id is shown too. */
function Who({ row }: { row: Access }): ReactNode {
  const name = actorOf(row);
  return (
    <>
      <bdi className="name">{name}</bdi>
      {row.actorEmail && row.actorId && row.actorId !== name && (
        <small>
          <bdi>{row.actorId}</bdi>
        </small>
      )}
    </>
  );
}

function What({ row }: { row: Access }): ReactNode {
  const { deed, thing } = sentenceOf(row);
  return (
    <Link to={useAddress().amended({ event: row.id })}>
      <bdi>{deed}</bdi> {thing !== row.dataSubjectId && <bdi>{thing}</bdi>}
      {row.isSuperseded && ' (as first reported, and revised since)'}
    </Link>
  );
}

const COLUMNS: Column<Access>[] = [
  { head: 'When', fit: 'snug', cell: (row) => <When row={row} /> },
  { head: 'Who', cell: (row) => <Who row={row} /> },
  { head: 'What', cell: (row) => <What row={row} /> },
  { head: 'Why', cell: ({ purpose }) => purpose ?? <span className="muted">Not stated</span> },
  {
    head: 'Disclosed to',
    cell: (row) => row.recipient && `${row.recipient}${hasFailed(row) ? ' (attempt failed)' : ''}`,
  },
];

export function AccessReport({ filters }: { filters: Filters }): ReactNode {
  const me = useMe();
  const clock = useClock();
  const report = useQuery({
    queryKey: ['/v1/events', 'report', filters],
    queryFn: ({ signal }) => readReport(accessLog(filters, signal), filters.dataSubjectId?.[0] ?? '', MAX_EVENTS),
    // An earlier report about the same person must not show, or print, while the log is being read again.
    gcTime: 0,
  });
  return (
    <article className="card report" aria-label="Access report">
      <Loaded query={report} lines={10}>
        {({ lines: rows, isCut }) => {
          const totals = totalsOf(rows);
          const tenants = [...new Set(rows.map(({ tenantId }) => tenantId ?? 'none'))];
          return (
            <>
              <div className="padded stack">
                <div className="row">
                  <h2>
                    Access report for <bdi>{filters.dataSubjectId}</bdi>
                  </h2>
                  <button type="button" className="button push screen-only" onClick={() => window.print()}>
                    <Printer />
                    Print
                  </button>
                </div>
                <div className="columns">
                  <Facts
                    of={{
                      Period: describeBounds(filters, clock),
                      Tenant: me.tenantId ?? filters.tenantId?.[0] ?? tenants.join(', '),
                      'Time zone': clock.name,
                      Prepared: clock.show(report.dataUpdatedAt, 'dateMinute'),
                      By: nameOf(me),
                    }}
                  />
                  <Figures
                    of={[
                      ['Events', totals.events],
                      ['Actors', totals.actors],
                      ['Disclosures', totals.disclosures],
                    ]}
                  />
                </div>
                {isCut && (
                  <Notice tone="warn">
                    This report is incomplete: it has only the first {count(MAX_EVENTS)} events. Shorten the period, or export the events.
                  </Notice>
                )}
                <MixedTenants rows={rows} />
              </div>
              <Table label="Accesses" columns={COLUMNS} items={rows} keyOf={(_, at) => at} empty={NO_HISTORY} />
            </>
          );
        }}
      </Loaded>
    </article>
  );
}
