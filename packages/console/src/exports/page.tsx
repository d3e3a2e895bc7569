import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePaged } from '../api/queries.ts';
import type { Export } from '../api/types.ts';
import { FilterChips } from '../search/filter-chips.tsx';
import { FilterFields, filtersIn } from '../search/filter-fields.tsx';
import { Caller } from '../session/caller.tsx';
import { Time, useClock } from '../time/time.tsx';
import { Ask } from '../ui/dialogs.tsx';
import { counted, size } from '../ui/figures.ts';
import { JobStatus, whileWorking } from '../ui/job-status.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { type Column, PagedTable } from '../ui/table.tsx';
import { Downloads } from './downloads.tsx';
import { beginExport, FORMATS, FormatField } from './export-button.tsx';
import { fileStateOf } from './file-state.ts';

function Status({ job }: { job: Export }): ReactNode {
  if (job.status === 'running') return <progress value={job.progress} aria-label="Progress" />;
  const file = fileStateOf(job);
  if (file === 'erased')
    return (
      <>
        <span className="badge warn">Erased</span>
        <small>The file contained a person who has been erased.</small>
      </>
    );
  if (file === 'expired') return <span className="badge plain">Expired</span>;
  return (
    <>
      <JobStatus job={job} />
      {file === 'kept' && job.expiresAt && (
        <small>
          Kept until <Time at={job.expiresAt} as="date" />
        </small>
      )}
    </>
  );
}

const COLUMNS: Column<Export>[] = [
  {
    head: 'Requested',
    cell: ({ requestedAt, requestedBy }) => (
      <>
        <Time at={requestedAt} />
        <Caller id={requestedBy} />
      </>
    ),
  },
  { head: 'Matching', cell: ({ filters, tenantId }) => <FilterChips filters={{ tenantId, ...filters }} /> },
  {
    head: 'File',
    cell: ({ format, recordCount, bytes }) => (
      <>
        {FORMATS[format].label}
        {recordCount !== null && bytes !== null && <small>{`${counted(recordCount, 'row')}, ${size(bytes)}`}</small>}
      </>
    ),
  },
  { head: 'Status', cell: (job) => <Status job={job} /> },
  { head: 'Downloads', fit: 'actions', cell: (job) => job.status === 'completed' && <Downloads job={job} /> },
];

export default function ExportsPage(): ReactNode {
  const clock = useClock();
  const list = usePaged('/v1/exports', {}, whileWorking);
  const begin = (
    <Ask
      button="New export"
      look="primary"
      title="New export"
      verb="Start export"
      stale="/v1/exports"
      act={async (form) => beginExport(filtersIn(form, clock), form)}
    >
      <FilterFields />
      <FormatField />
    </Ask>
  );
  return (
    <Page
      title="Exports"
      about="Hand over a file with its signed manifest, and an auditor can check both offline."
      actions={begin}
    >
      <div className="card">
        <PagedTable
          label="Exports"
          list={list}
          columns={COLUMNS}
          empty={
            <Empty Icon={Download} title="No exports yet">
              Start an export here, or from any search or history.
            </Empty>
          }
        />
      </div>
    </Page>
  );
}
