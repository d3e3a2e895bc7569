import { CalendarCheck } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { call } from '../api/client.ts';
import { useGet, usePaged } from '../api/queries.ts';
import type { Answer, RetentionRun } from '../api/types.ts';
import { Caller } from '../session/caller.tsx';
import { Time } from '../time/time.tsx';
import { Ask } from '../ui/dialogs.tsx';
import { count, counted } from '../ui/figures.ts';
import { JobStatus, whileWorking } from '../ui/job-status.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { type Column, PagedTable, Table } from '../ui/table.tsx';
import { TypeToConfirm } from './type-to-confirm.tsx';

type Retention = Answer<'get', '/v1/retention'>;
type Policy = Retention['configured'];
type Due = Retention['due'];

const unstated = (text: string): ReactNode => <span className="muted">{text}</span>;

function Rules({ policy: { rules, months, cloudEventsMonths } }: { policy: Policy }): ReactNode {
  const columns: Column<Policy['rules'][number]>[] = [
    { head: 'Tenant', cell: ({ tenantId }) => tenantId ?? unstated('Any') },
    { head: 'Event type', cell: ({ eventType }) => (eventType ? <code>{eventType}</code> : unstated('Any')) },
    { head: 'Kept for', cell: (rule) => (rule.months ? counted(rule.months, 'month') : unstated('As below')) },
    {
      head: 'Erasable',
      cell: ({ erasable }) => (erasable === undefined ? unstated('As below') : erasable ? 'Yes' : 'No'),
    },
  ];
  return (
    <>
      <Table label="Rules" columns={columns} items={[...rules, { months, erasable: true }]} keyOf={(_, at) => at} />
      {cloudEventsMonths !== months && (
        <small className="footnote">
          {cloudEventsMonths === undefined
            ? 'This list is from an earlier release, and keeps every CloudEvent at least 84 months.'
            : `A CloudEvent that no rule matches is kept for ${counted(cloudEventsMonths, 'month')}.`}
        </small>
      )}
    </>
  );
}

function Months({ due }: { due: Due }): ReactNode {
  const columns: Column<Due['months'][number]>[] = [
    { head: 'Month', cell: ({ month }) => month },
    { head: 'To remove', fit: 'number', cell: ({ rows }) => count(rows) },
    { head: 'Held', fit: 'number', cell: ({ held }) => count(held) },
  ];
  const none = <Empty Icon={CalendarCheck} title="No row is past its retention" />;
  return <Table label="Rows by month" columns={columns} items={due.months} keyOf={({ month }) => month} empty={none} />;
}

function Shorter({ policy, due }: { policy: Policy; due: Due }): ReactNode {
  const confirm = (
    <Ask
      button="Put in force"
      look="small"
      title="Put the shorter rules in force"
      verb="Confirm and run"
      isDangerous
      stale="/v1/retention"
      act={() => call('post', '/v1/retention/runs', { body: { confirm: due.rows } })}
    >
      <p>This removes {counted(due.rows, 'row')} now, and can't be undone.</p>
      <TypeToConfirm phrase={`remove ${due.rows}`} />
    </Ask>
  );
  return (
    <Card title="Shorter rules that need your confirmation" actions={confirm}>
      <div className="padded">
        <Notice tone="warn">
          The configured rules keep less than the rules in force. Confirming them would remove {counted(due.rows, 'row')}.
        </Notice>
      </div>
      <Rules policy={policy} />
      {due.months.length > 0 && <Months due={due} />}
    </Card>
  );
}

const RUN_COLUMNS: Column<RetentionRun>[] = [
  {
    head: 'Requested',
    cell: ({ requestedAt, requestedBy }) => (
      <>
        <Time at={requestedAt} />
        {requestedBy ? <Caller id={requestedBy} /> : <small>The daily run</small>}
      </>
    ),
  },
  { head: 'Status', cell: (job) => <JobStatus job={job} /> },
  { head: 'Removed', fit: 'number', cell: ({ result }) => result && count(result.rows) },
  { head: 'Held', fit: 'number', cell: ({ result }) => result && count(result.held) },
  { head: 'Unverified', fit: 'number', cell: ({ result }) => result && count(result.unverified) },
];

export default function RetentionPage(): ReactNode {
  const retention = useGet('/v1/retention');
  const runs = usePaged('/v1/retention/runs', { limit: 10 }, whileWorking);
  const { refetch } = retention;
  const lastEnded = runs.data?.[0]?.completedAt;
  useEffect(() => {
    if (lastEnded) void refetch({ cancelRefetch: false });
  }, [lastEnded, refetch]);

  const run = retention.data && (
    <Ask
      button="Run now"
      title="Run retention now"
      verb="Run"
      isDangerous={retention.data.due.rows > 0}
      stale="/v1/retention"
      act={() => call('post', '/v1/retention/runs')}
    >
      <p>This removes the {counted(retention.data.due.rows, 'row')} past retention, as the daily run would.</p>
    </Ask>
  );
  return (
    <Page
      title="Retention"
      about="How long rows are kept. Retention counts from when a row occurred, and runs to the end of a month."
      actions={run}
    >
      <Loaded query={retention}>
        {({ inForce, configured, due, ifConfirmed }) => (
          <>
            {ifConfirmed && <Shorter policy={configured} due={ifConfirmed} />}
            <Card title="Rules in force">
              {inForce.map((policy) => (
                <Rules key={JSON.stringify(policy)} policy={policy} />
              ))}
              <small className="footnote">
                The first rule that matches decides
                {inForce.length > 1 && ', and a row is kept as long as any of these lists requires'}. Annals' own rows
                are kept at least 84 months, and are erasable only if a rule allows it. Rules are set in{' '}
                <code>ANNALS_RETENTION_RULES</code>.
              </small>
            </Card>
            <Card title="Due now">
              <Months due={due} />
            </Card>
          </>
        )}
      </Loaded>
      <Card title="Runs">
        <PagedTable
          label="Runs"
          list={runs}
          columns={RUN_COLUMNS}
          empty={<Empty Icon={CalendarCheck} title="Retention hasn't run yet" />}
        />
      </Card>
    </Page>
  );
}
