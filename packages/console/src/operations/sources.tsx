import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import type { Source } from '../api/types.ts';
import { Time } from '../time/time.tsx';
import { count } from '../ui/figures.ts';
import { Figures, Page } from '../ui/page.tsx';
import { Empty, Loaded, type Tone } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { describeLag, describeTotalLag } from './lag.ts';
import { CHANNELS } from './names.ts';

const LOOKS: Record<Source['status'], [string, Tone]> = {
  ok: ['Reading', 'good'],
  waiting: ['Waiting', 'warn'],
  offline: ['Offline', 'bad'],
};

const perSecond = (rate: number): string => rate.toLocaleString('en', { maximumFractionDigits: rate < 10 ? 1 : 0 });

function Status({ source: { status, fault, warnings, lastSeenAt } }: { source: Source }): ReactNode {
  const [label, tone] = LOOKS[status];
  return (
    <>
      <span className={`badge ${tone}`}>{label}</span>
      {status === 'offline' && (
        <small>
          Last seen <Time at={lastSeenAt} as="ago" />
        </small>
      )}
      {[fault ?? [], warnings].flat().map((sentence) => (
        <small key={sentence}>{sentence}</small>
      ))}
    </>
  );
}

const COLUMNS: Column<Source>[] = [
  {
    head: 'Source',
    cell: ({ channel, address }) => (
      <>
        <strong>{CHANNELS[channel]}</strong>
        <small>{address}</small>
      </>
    ),
  },
  { head: 'Status', cell: (source) => <Status source={source} /> },
  { head: 'Processes', fit: 'number', cell: ({ instances }) => count(instances) },
  { head: 'Rate', fit: 'number', cell: ({ rate }) => `${perSecond(rate)}/s` },
  {
    head: 'Lag',
    fit: 'number',
    cell: ({ channel, lag, oldestUnsettledAt }) => (
      <>
        {describeLag({ channel, lag })}
        {oldestUnsettledAt && (
          <small>
            Oldest <Time at={oldestUnsettledAt} as="ago" />
          </small>
        )}
      </>
    ),
  },
  { head: 'Last event', cell: ({ lastEventAt }) => (lastEventAt ? <Time at={lastEventAt} as="ago" /> : 'None yet') },
];

export default function SourcesPage(): ReactNode {
  const sources = useGet('/v1/sources', {}, { refetchInterval: 2000 });
  const sum = (measure: (source: Source) => number): number =>
    (sources.data?.data ?? []).reduce((all, one) => all + measure(one), 0);
  return (
    <Page title="Sources" about="Each bus that Annals reads, across all of its processes.">
      {!!sources.data?.data.length && (
        <div className="card padded">
          <Figures
            of={[
              ['Reading', `${sum(({ status }) => Number(status === 'ok'))} of ${sources.data.data.length}`],
              ['Messages per second', perSecond(sum(({ rate }) => rate))],
              ['Waiting on a bus', describeTotalLag(sources.data.data)],
            ]}
          />
        </div>
      )}
      {/* Reading `dataUpdatedAt` renders this after every poll, so that the ages in the table keep growing. */}
      <div className="card" data-read-at={sources.dataUpdatedAt}>
        <Loaded query={sources}>
          {({ data }) => (
            <Table
              label="Sources"
              columns={COLUMNS}
              items={data}
              keyOf={({ channel, address }) => channel + address}
              empty={
                <Empty Icon={Activity} title="No bus is being read">
                  Set <code>ANNALS_NATS_URL</code>, <code>ANNALS_KAFKA_BROKERS</code>, <code>ANNALS_SQS_ENABLED</code>{' '}
                  or <code>ANNALS_OUTBOX_URL</code>, and start Annals again.
                </Empty>
              }
            />
          )}
        </Loaded>
      </div>
    </Page>
  );
}
