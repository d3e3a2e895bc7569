import { useQuery } from '@tanstack/react-query';
import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../api/client.ts';
import type { Filters, Row } from '../api/types.ts';
import { actorOf, sentenceOf } from '../event/sentence.ts';
import { nameOf, useMe } from '../session/me.ts';
import { useAddress } from '../shell/address.ts';
import { describeBounds } from '../time/period.ts';
import { Time, useClock } from '../time/time.tsx';
import { count } from '../ui/figures.ts';
import { Facts, Figures } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { NO_HISTORY } from './timeline.tsx';

/** Every line is in the document, so that all of them print. */
const MOST_ROWS = 5000;

async function readReport(filters: Filters, signal: AbortSignal): Promise<{ rows: Row[]; isCut: boolean }> {
  const rows: Row[] = [];
  let cursor: string | null = null;
  do {
    const query = { ...filters, order: 'asc', limit: Math.min(1000, MOST_ROWS - rows.length), cursor };
    const page: { data: Row[]; nextCursor: string | null } = await call('get', '/v1/events', { query, signal });
    rows.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor && rows.length < MOST_ROWS);
  return { rows, isCut: cursor !== null };
}

function What({ row }: { row: Row }): ReactNode {
  const { deed, thing } = sentenceOf(row);
  return (
    <Link to={useAddress().amended({ event: row.id })}>
      <bdi>{deed}</bdi> {thing !== row.dataSubjectId && <bdi>{thing}</bdi>}
      {row.revisionCount > 0 && ' (revised)'}
    </Link>
  );
}

const COLUMNS: Column<Row>[] = [
  { head: 'When', fit: 'snug', cell: (row) => <Time at={row.occurredAt} as="dateSecond" /> },
  { head: 'Who', cell: (row) => <bdi className="name">{actorOf(row)}</bdi> },
  { head: 'What', cell: (row) => <What row={row} /> },
  { head: 'Why', cell: ({ purpose }) => purpose ?? <span className="muted">Not stated</span> },
  { head: 'Disclosed to', cell: ({ recipient }) => recipient },
];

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
                      ['Events', rows.length],
                      ['Actors', new Set(rows.map(actorOf)).size],
                      ['Disclosures', rows.filter(({ recipient }) => recipient !== null).length],
                    ]}
                  />
                </div>
                {isCut && (
                  <Notice tone="warn">
                    This report is not whole: it has the first {count(MOST_ROWS)} events. Shorten the period, or export.
                  </Notice>
                )}
                {tenants.length > 1 && (
                  <Notice tone="warn">
                    Several tenants use this id, perhaps for different people. Name the tenant.
                  </Notice>
                )}
              </div>
              <Table
                label="Accesses"
                columns={COLUMNS}
                items={rows}
                keyOf={(row) => row.id + row.occurredAt}
                empty={NO_HISTORY}
              />
            </>
          );
        }}
      </Loaded>
    </article>
  );
}
