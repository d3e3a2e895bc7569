import { useMutation } from '@tanstack/react-query';
import { Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { fetchJson } from '../api/client.ts';
import { formatJson } from '../api/exact-json.ts';
import { usePaged } from '../api/queries.ts';
import type { Erasure, ResponseBody } from '../api/types.ts';
import { CallerByline } from '../session/caller-byline.tsx';
import { Time } from '../time/time.tsx';
import { FormDialogButton } from '../ui/dialogs.tsx';
import { saveAs } from '../ui/download.ts';
import { type FormValues, handleSubmit, TextField } from '../ui/fields.tsx';
import { formatCount, formatNumber } from '../ui/format.ts';
import { chooseJobPollInterval, JobStatus } from '../ui/job-status.tsx';
import { Card, Page, StatList } from '../ui/layout.tsx';
import { EmptyState, Loading, Notice } from '../ui/states.tsx';
import { type Column, PagedTable } from '../ui/table.tsx';
import { showToast } from '../ui/toasts.tsx';
import { TypeToConfirm } from './type-to-confirm.tsx';

type DryRun = Extract<ResponseBody<'post', '/v1/erasures'>, { mentions: number }>;

interface ErasureRequest {
  person: string[];
  tenantId: string | null;
  reason: string | null;
}

const readErasureRequest = (form: FormValues): ErasureRequest => ({
  // An id may contain a comma or a space, so only a line break separates two ids.
  person: form.text('person').split(/\s*\n\s*/),
  tenantId: form.text('tenantId') || null,
  reason: form.text('reason') || null,
});

function DryRunResult({
  request,
  result,
  onStarted,
}: {
  request: ErasureRequest;
  result: DryRun;
  onStarted(): void;
}): ReactNode {
  const { rows, mentions, deadLetters, exports } = result;
  async function erase(): Promise<void> {
    await fetchJson('post', '/v1/erasures', { body: request });
    showToast('The erasure has started. Its receipt will appear in the list below.');
    onStarted();
  }
  return (
    <section className="padded stack footnote" aria-label="Dry run">
      <StatList
        items={[
          ['Rows to erase', rows.erasable, 'With their revisions'],
          ['Held', rows.held, 'Kept by a legal hold'],
          ['Retained', rows.retained, 'Kept by a retention rule'],
          ['Mentions', mentions, "In other people's rows, which are kept"],
          [
            'Dead letters',
            deadLetters.erasable.length,
            `Will be erased. ${formatNumber(deadLetters.kept)} more will be kept`,
          ],
          ['Exports', exports.length, 'Their files will be deleted'],
        ]}
      />
      {rows.held > 0 && (
        <Notice tone="info">
          A legal hold keeps {formatCount(rows.held, 'row')}. Erase again after the hold is released.
        </Notice>
      )}
      {rows.erasable + deadLetters.erasable.length + exports.length === 0 ? (
        <Notice tone="plain">
          {rows.held + rows.retained > 0 ? 'Nothing can be erased now.' : 'There is nothing to erase.'}
        </Notice>
      ) : (
        <div>
          <FormDialogButton
            buttonLabel="Erase…"
            buttonClass="danger"
            title="Erase this person"
            submitLabel="Erase permanently"
            isDangerous
            invalidates="/v1/erasures"
            sendChange={erase}
          >
            <p>
              This erases {formatCount(rows.erasable, 'row')}, {formatCount(deadLetters.erasable.length, 'dead letter')}{' '}
              and the files of {formatCount(exports.length, 'export')}, for{' '}
              <bdi className="name">{request.person.join(', ')}</bdi> in{' '}
              <bdi className="name">{request.tenantId ?? 'every tenant'}</bdi>, and any that have arrived since the dry
              run. It can't be undone.
            </p>
            <TypeToConfirm phrase={`erase ${request.person[0]}`} />
          </FormDialogButton>
        </div>
      )}
    </section>
  );
}

const COLUMNS: Column<Erasure>[] = [
  {
    header: 'Requested',
    cell: ({ requestedAt, requestedBy }) => (
      <>
        <Time at={requestedAt} />
        {requestedBy && <CallerByline id={requestedBy} />}
      </>
    ),
  },
  { header: 'Reason', cell: ({ receipt }) => receipt?.reason },
  { header: 'Status', cell: (job) => <JobStatus job={job} /> },
  { header: 'Erased', fit: 'number', cell: ({ receipt }) => receipt && formatNumber(receipt.rows.erased) },
  { header: 'Held', fit: 'number', cell: ({ receipt }) => receipt && formatNumber(receipt.rows.held) },
  { header: 'Retained', fit: 'number', cell: ({ receipt }) => receipt && formatNumber(receipt.rows.retained) },
  { header: 'Unverified', fit: 'number', cell: ({ receipt }) => receipt && formatNumber(receipt.rows.unverified) },
  {
    header: 'Receipt',
    fit: 'actions',
    cell: ({ id, receipt }) =>
      receipt && (
        <button
          type="button"
          className="button small"
          onClick={() => saveAs(`erasure-${id}.json`, formatJson(receipt))}
        >
          Receipt
        </button>
      ),
  },
];

export default function ErasurePage(): ReactNode {
  const erasures = usePaged('/v1/erasures', { limit: 20 }, chooseJobPollInterval);
  const dryRun = useMutation({
    mutationFn: (request: ErasureRequest) =>
      fetchJson('post', '/v1/erasures', { body: { ...request, dryRun: true } }) as Promise<DryRun>,
  });
  return (
    <Page title="Erasure" description="Remove one person's rows, and keep a signed receipt that doesn't name them.">
      <Card title="Erase a person">
        {/* A dry run's result is valid only for the values that it was run with, so any edit clears it. */}
        <form
          className="padded stack"
          onChange={() => dryRun.reset()}
          onSubmit={handleSubmit((form) => dryRun.isPending || dryRun.mutate(readErasureRequest(form)))}
        >
          <div className="columns">
            <div className="field">
              <label htmlFor="person">Their ids</label>
              <textarea
                id="person"
                name="person"
                className="input growing"
                aria-describedby="person-hint"
                rows={1}
                required
                spellCheck={false}
                autoCapitalize="off"
              />
              <small id="person-hint">Every id and email address of the person, one per line.</small>
            </div>
            <TextField label="Tenant" name="tenantId" placeholder="Every tenant" />
            <TextField label="Reason" name="reason" hint="The reason is kept, so it must not name the person." />
          </div>
          <p className="row">
            <button type="submit" className="button primary">
              Dry run
            </button>
            <span className="muted">A dry run removes nothing.</span>
          </p>
          {dryRun.error && <Notice tone="bad">{dryRun.error.message}</Notice>}
        </form>
        {dryRun.isPending && <Loading lines={2} />}
        {dryRun.data && <DryRunResult request={dryRun.variables} result={dryRun.data} onStarted={dryRun.reset} />}
      </Card>
      <Card title="Erasures">
        <PagedTable
          label="Erasures"
          list={erasures}
          columns={COLUMNS}
          empty={<EmptyState Icon={Eraser} title="No one has been erased" />}
        />
      </Card>
    </Page>
  );
}
