import { useQuery } from '@tanstack/react-query';
import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../api/client.ts';
import type { Filters, Row } from '../api/types.ts';
import { actorOf, hasFailed, sentenceOf } from '../event/sentence.ts';
import { nameOf, useMe } from '../session/me.ts';
import { useAddress } from '../shell/address.ts';
import { describeBounds } from '../time/period.ts';
import { Time, useClock } from '../time/time.tsx';
import { count } from '../ui/figures.ts';
import { Facts, Figures } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { MixedTenants, NO_HISTORY } from './timeline.tsx';

/** Every line is in the document, so that all of them print. */
const MOST_ROWS = 5000;

interface Access extends Row {
  /** A later version of the event has other facts. */
  isSuperseded: boolean;
}

/** A row is listed if any version is about the person, and shown as the latest, which may be about someone else. */
async function accessesIn(row: Row, { dataSubjectId }: Filters, signal: AbortSignal): Promise<Access[]> {
  if (row.revisionCount === 0) return [{ ...row, isSuperseded: false }];
  const { data, revisions } = await call('get', '/v1/events/{id}', { id: row.id, signal });
  return [data, ...revisions]
    .filter(({ occurredAt }) => occurredAt === row.occurredAt)
    .map((version, age) => ({ ...version, isSuperseded: age > 0 }))
    .filter((version) => dataSubjectId?.includes(version.dataSubjectId ?? ''));
}

async function readReport(filters: Filters, signal: AbortSignal): Promise<{ rows: Access[]; isCut: boolean }> {
  const rows: Access[] = [];
  let cursor: string | null = null;
  do {
    const query = { ...filters, order: 'asc', limit: Math.min(1000, MOST_ROWS - rows.length), cursor };
    const page: { data: Row[]; nextCursor: string | null } = await call('get', '/v1/events', { query, signal });
    for (const row of page.data) rows.push(...(await accessesIn(row, filters, signal)));
    cursor = page.nextCursor;
  } while (cursor && rows.length < MOST_ROWS);
  return { rows, isCut: cursor !== null };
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
  { head: 'When', fit: 'snug', cell: (row) => <Time at={row.occurredAt} as="dateSecond" /> },
  { head: 'Who', cell: (row) => <bdi className="name">{actorOf(row)}</bdi> },
  { head: 'What', cell: (row) => <What row={row} /> },
  { head: 'Why', cell: ({ purpose }) => purpose ?? <span className="muted">Not stated</span> },
  {
    head: 'Disclosed to',
    cell: (row) => row.recipient && `${row.recipient}${hasFailed(row) ? ' (attempt failed)' : ''}`,
  },
];

/** Versions of one event count once. */
const eventsAmong = (rows: readonly Access[]): number => new Set(rows.map((row) => row.id + row.occurredAt)).size;

export function AccessReport({ filters }: { filters: Filters }): ReactNode {
  const me = useMe();
  const clock = useClock();
  const report = useQuery({
    queryKey: ['/v1/events', 'report', filters],
    queryFn: ({ signal }) => readReport(filters, signal),
  });
  return (
    <article className="card report" aria-label="Access report">
      <Loaded query={report} lines={10}>
        {({ rows, isCut }) => {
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
                      ['Events', eventsAmong(rows)],
                      ['Actors', new Set(rows.map(actorOf)).size],
                      ['Disclosures', eventsAmong(rows.filter((row) => row.recipient !== null && !hasFailed(row)))],
                    ]}
                  />
                </div>
                {isCut && (
                  <Notice tone="warn">
                    This report is not whole: it has the first {count(MOST_ROWS)} events. Shorten the period, or export.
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
