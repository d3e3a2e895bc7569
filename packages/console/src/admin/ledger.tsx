import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import type { Answer } from '../api/types.ts';
import { openCheckpoint } from '../event/check-proof.ts';
import { OwnKeyField, useTrustedKeys } from '../event/proof.tsx';
import { Time } from '../time/time.tsx';
import { count, counted } from '../ui/figures.ts';
import { Code } from '../ui/long-text.tsx';
import { Card, Figures, Page } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { CopyButton, saveAs } from '../ui/take-away.tsx';
import { describeVerification, type VerificationReport } from './verification.ts';

type Ledger = Answer<'get', '/v1/ledger'>;

/** Sealing normally takes a second or two, so a longer wait than this gets a warning. */
const LATE_SECONDS = 60;

function VerifierResult({ report, checkedAt }: { report: VerificationReport; checkedAt: string | null }): ReactNode {
  return (
    <Notice tone={report.tone}>
      <p>
        <strong>{report.headline}</strong> {report.detail}
      </p>
      {checkedAt && (
        <p>
          {report.timeLabel}: <Time at={checkedAt} as="dateSecond" /> (<Time at={checkedAt} as="ago" />)
        </p>
      )}
    </Notice>
  );
}

/** A valid signature says nothing about the rows, so this notice is never green. */
function SignatureCheck({ checkpoint, publicKeys }: Ledger): ReactNode {
  const keys = useTrustedKeys(publicKeys) ?? [];
  if (checkpoint === null) return <Notice tone="plain">Nothing has been sealed yet.</Notice>;
  try {
    openCheckpoint(checkpoint, keys);
  } catch (error) {
    return <Notice tone="bad">{(error as Error).message}</Notice>;
  }
  return (
    <Notice tone="plain">
      <strong>This browser has checked the latest checkpoint's signature.</strong> To check every row against it, run{' '}
      <code>annals verify</code>.
    </Notice>
  );
}

function Kept({
  title,
  file,
  text,
  children,
}: {
  title: string;
  file: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  const actions = (
    <>
      <CopyButton text={text} />
      <button type="button" className="button small" onClick={() => saveAs(file, text)}>
        Download
      </button>
    </>
  );
  return (
    <Card title={title} actions={actions}>
      <div className="padded stack">
        <Code label={title}>{text}</Code>
        {children}
      </div>
    </Card>
  );
}

const KEY_COLUMNS: Column<Ledger['publicKeys'][number]>[] = [
  { head: 'Since', fit: 'snug', cell: ({ since }) => <Time at={since} /> },
  { head: 'Key', cell: ({ key }) => <code>{key}</code> },
];

const RESTART_COLUMNS: Column<Ledger['restarts'][number]>[] = [
  { head: 'When', fit: 'snug', cell: ({ at }) => <Time at={at} /> },
  { head: 'Reason', cell: ({ reason }) => reason },
  { head: 'New origin', cell: ({ origin }) => <code>{origin}</code> },
  { head: 'Entries kept', fit: 'number', cell: ({ keptEntries }) => count(keptEntries) },
];

export default function LedgerPage(): ReactNode {
  const query = useGet('/v1/ledger', {}, { refetchInterval: 10_000 });
  return (
    <Page title="Ledger" about="Every batch of rows is sealed in a signed tree, which shows any later change.">
      <Loaded query={query}>
        {(ledger) => (
          <>
            {/* Reading `dataUpdatedAt` renders this after every poll, so that the result's age keeps growing. */}
            <section aria-label="Background verification" data-read-at={query.dataUpdatedAt}>
              <VerifierResult
                report={describeVerification(ledger.verification, !query.isRefetchError)}
                checkedAt={ledger.verification.checkedAt}
              />
            </section>
            <SignatureCheck {...ledger} />
            {ledger.unsealedSeconds > LATE_SECONDS && (
              <Notice tone="warn">Sealing is behind. New rows have no proof until a storage process seals them.</Notice>
            )}
            <div className="card padded">
              <Figures
                of={[
                  ['Sealed entries', ledger.size],
                  ['Waiting to be sealed', counted(Math.round(ledger.unsealedSeconds), 'second')],
                  ['Keys used', ledger.publicKeys.length],
                  ['Restarts', ledger.restarts.length],
                ]}
              />
            </div>
            {ledger.checkpoint && (
              <Kept title="Latest checkpoint" file={`checkpoint-${ledger.size}.txt`} text={ledger.checkpoint}>
                <p className="muted">
                  Keep a checkpoint outside Annals. With it, <code>annals verify --checkpoint</code> shows that the log has only
                  grown since.
                </p>
              </Kept>
            )}
            <Kept title="Public key" file="public-key.txt" text={ledger.publicKey}>
              <OwnKeyField />
            </Kept>
            {ledger.publicKeys.length > 1 && (
              <Card title="Every key">
                <Table label="Every key" columns={KEY_COLUMNS} items={ledger.publicKeys} keyOf={({ key }) => key} />
              </Card>
            )}
            {ledger.restarts.length > 0 && (
              <Card title="Restarts">
                <Table
                  label="Restarts"
                  columns={RESTART_COLUMNS}
                  items={ledger.restarts}
                  keyOf={({ origin }) => origin}
                />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
