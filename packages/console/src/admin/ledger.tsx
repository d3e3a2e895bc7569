import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import type { ResponseBody } from '../api/types.ts';
import { verifyCheckpoint } from '../event/check-proof.ts';
import { OwnKeyField, useTrustedKeys } from '../event/trusted-keys.tsx';
import { Time } from '../time/time.tsx';
import { CodeBlock } from '../ui/code-block.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { saveAs } from '../ui/download.ts';
import { formatCount, formatNumber } from '../ui/format.ts';
import { Card, Page, StatList } from '../ui/layout.tsx';
import { Notice, QueryResult } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { describeVerification, type VerificationReport } from './verification.ts';

type Ledger = ResponseBody<'get', '/v1/ledger'>;

/** Sealing normally takes a second or two, so a longer wait than this gets a warning. */
const MAX_UNSEALED_SECONDS = 60;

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
    verifyCheckpoint(checkpoint, keys);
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

function DownloadableText({
  title,
  fileName,
  text,
  children,
}: {
  title: string;
  fileName: string;
  text: string;
  children: ReactNode;
}): ReactNode {
  const actions = (
    <>
      <CopyButton text={text} />
      <button type="button" className="button small" onClick={() => saveAs(fileName, text)}>
        Download
      </button>
    </>
  );
  return (
    <Card title={title} actions={actions}>
      <div className="padded stack">
        <CodeBlock label={title}>{text}</CodeBlock>
        {children}
      </div>
    </Card>
  );
}

const KEY_COLUMNS: Column<Ledger['publicKeys'][number]>[] = [
  { header: 'Since', fit: 'narrow', cell: ({ since }) => <Time at={since} /> },
  { header: 'Key', cell: ({ key }) => <code>{key}</code> },
];

const RESTART_COLUMNS: Column<Ledger['restarts'][number]>[] = [
  { header: 'When', fit: 'narrow', cell: ({ at }) => <Time at={at} /> },
  { header: 'Reason', cell: ({ reason }) => reason },
  { header: 'New origin', cell: ({ origin }) => <code>{origin}</code> },
  { header: 'Entries kept', fit: 'number', cell: ({ keptEntries }) => formatNumber(keptEntries) },
];

export default function LedgerPage(): ReactNode {
  const query = useGet('/v1/ledger', {}, { refetchInterval: 10_000 });
  return (
    <Page title="Ledger" description="Every batch of rows is sealed in a signed tree, which shows any later change.">
      <QueryResult query={query}>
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
            {ledger.unsealedSeconds > MAX_UNSEALED_SECONDS && (
              <Notice tone="warn">Sealing is behind. New rows have no proof until a storage process seals them.</Notice>
            )}
            <div className="card padded">
              <StatList
                items={[
                  ['Sealed entries', ledger.size],
                  ['Waiting to be sealed', formatCount(Math.round(ledger.unsealedSeconds), 'second')],
                  ['Keys used', ledger.publicKeys.length],
                  ['Restarts', ledger.restarts.length],
                ]}
              />
            </div>
            {ledger.checkpoint && (
              <DownloadableText
                title="Latest checkpoint"
                fileName={`checkpoint-${ledger.size}.txt`}
                text={ledger.checkpoint}
              >
                <p className="muted">
                  Keep a checkpoint outside Annals. With it, <code>annals verify --checkpoint</code> shows that the log
                  has only grown since.
                </p>
              </DownloadableText>
            )}
            <DownloadableText title="Public key" fileName="public-key.txt" text={ledger.publicKey}>
              <OwnKeyField />
            </DownloadableText>
            {ledger.publicKeys.length > 1 && (
              <Card title="Every key">
                <Table label="Every key" columns={KEY_COLUMNS} items={ledger.publicKeys} getKey={({ key }) => key} />
              </Card>
            )}
            {ledger.restarts.length > 0 && (
              <Card title="Restarts">
                <Table
                  label="Restarts"
                  columns={RESTART_COLUMNS}
                  items={ledger.restarts}
                  getKey={({ origin }) => origin}
                />
              </Card>
            )}
          </>
        )}
      </QueryResult>
    </Page>
  );
}
