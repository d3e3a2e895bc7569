import { useMutation } from '@tanstack/react-query';
import { Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { pretty } from '../api/exact-json.ts';
import { usePaged } from '../api/queries.ts';
import type { Answer, Erasure } from '../api/types.ts';
import { Caller } from '../session/caller.tsx';
import { Time } from '../time/time.tsx';
import { Ask } from '../ui/dialogs.tsx';
import { type Form, onSubmitted, TextField } from '../ui/fields.tsx';
import { count, counted } from '../ui/figures.ts';
import { JobStatus, whileWorking } from '../ui/job-status.tsx';
import { Card, Figures, Page } from '../ui/page.tsx';
import { Empty, Loading, Notice } from '../ui/states.tsx';
import { type Column, PagedTable } from '../ui/table.tsx';
import { saveAs } from '../ui/take-away.tsx';
import { tell } from '../ui/toasts.tsx';
import { TypeToConfirm } from './type-to-confirm.tsx';

type DryRun = Extract<Answer<'post', '/v1/erasures'>, { mentions: number }>;

interface Whom {
  person: string[];
  tenantId: string | null;
  reason: string | null;
}

const whomIn = (form: Form): Whom => ({
  // An id may contain a comma or a space, so only a line break separates two ids.
  person: form.text('person').split(/\s*\n\s*/),
  tenantId: form.text('tenantId') || null,
  reason: form.text('reason') || null,
});

function Preview({ whom, found, onBegun }: { whom: Whom; found: DryRun; onBegun(): void }): ReactNode {
  const { rows, mentions, deadLetters, exports } = found;
  async function erase(): Promise<void> {
    await call('post', '/v1/erasures', { body: whom });
    tell('The erasure has started. Its receipt will appear in the list below.');
    onBegun();
  }
  return (
    <section className="padded stack footnote" aria-label="Dry run">
      <Figures
        of={[
          ['Rows to erase', rows.erasable, 'With their revisions'],
          ['Held', rows.held, 'Kept by a legal hold'],
          ['Retained', rows.retained, 'Kept by a retention rule'],
          ['Mentions', mentions, "In other people's rows, which are kept"],
          ['Dead letters', deadLetters.erasable.length, `Will be erased. ${count(deadLetters.kept)} more will be kept`],
          ['Exports', exports.length, 'Their files will be deleted'],
        ]}
      />
      {rows.held > 0 && (
        <Notice tone="info">A legal hold keeps {counted(rows.held, 'row')}. Erase again after the hold is released.</Notice>
      )}
      {rows.erasable + deadLetters.erasable.length + exports.length === 0 ? (
        <Notice tone="plain">
          {rows.held + rows.retained > 0 ? 'Nothing can be erased now.' : 'There is nothing to erase.'}
        </Notice>
      ) : (
        <div>
          <Ask
            button="Erase…"
            look="danger"
            title="Erase this person"
            verb="Erase permanently"
            isDangerous
            stale="/v1/erasures"
            act={erase}
          >
            <p>
              This erases {counted(rows.erasable, 'row')}, {counted(deadLetters.erasable.length, 'dead letter')} and the
              files of {counted(exports.length, 'export')}, for <bdi className="name">{whom.person.join(', ')}</bdi> in{' '}
              <bdi className="name">{whom.tenantId ?? 'every tenant'}</bdi>, and any that have arrived since the dry
              run. It can't be undone.
            </p>
            <TypeToConfirm phrase={`erase ${whom.person[0]}`} />
          </Ask>
        </div>
      )}
    </section>
  );
}

const COLUMNS: Column<Erasure>[] = [
  {
    head: 'Requested',
    cell: ({ requestedAt, requestedBy }) => (
      <>
        <Time at={requestedAt} />
        {requestedBy && <Caller id={requestedBy} />}
      </>
    ),
  },
  { head: 'Reason', cell: ({ receipt }) => receipt?.reason },
  { head: 'Status', cell: (job) => <JobStatus job={job} /> },
  { head: 'Erased', fit: 'number', cell: ({ receipt }) => receipt && count(receipt.rows.erased) },
  { head: 'Held', fit: 'number', cell: ({ receipt }) => receipt && count(receipt.rows.held) },
  { head: 'Retained', fit: 'number', cell: ({ receipt }) => receipt && count(receipt.rows.retained) },
  { head: 'Unverified', fit: 'number', cell: ({ receipt }) => receipt && count(receipt.rows.unverified) },
  {
    head: 'Receipt',
    fit: 'actions',
    cell: ({ id, receipt }) =>
      receipt && (
        <button type="button" className="button small" onClick={() => saveAs(`erasure-${id}.json`, pretty(receipt))}>
          Receipt
        </button>
      ),
  },
];

export default function ErasurePage(): ReactNode {
  const erasures = usePaged('/v1/erasures', { limit: 20 }, whileWorking);
  const dryRun = useMutation({
    mutationFn: (whom: Whom) => call('post', '/v1/erasures', { body: { ...whom, dryRun: true } }) as Promise<DryRun>,
  });
  return (
    <Page title="Erasure" about="Remove one person's rows, and keep a signed receipt that doesn't name them.">
      <Card title="Erase a person">
        {/* A dry run's result is valid only for the values that it was run with, so any edit clears it. */}
        <form
          className="padded stack"
          onChange={() => dryRun.reset()}
          onSubmit={onSubmitted((form) => dryRun.isPending || dryRun.mutate(whomIn(form)))}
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
        {dryRun.data && <Preview whom={dryRun.variables} found={dryRun.data} onBegun={dryRun.reset} />}
      </Card>
      <Card title="Erasures">
        <PagedTable
          label="Erasures"
          list={erasures}
          columns={COLUMNS}
          empty={<Empty Icon={Eraser} title="No one has been erased" />}
        />
      </Card>
    </Page>
  );
}
