import './history.css';
import { useQueryClient } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Matches } from '../api/types.ts';
import { ExportButton } from '../exports/export-button.tsx';
import type { NamedField } from '../search/fields.ts';
import { periodParameters, replacing, useView } from '../search/view.ts';
import { useMe } from '../session/me.ts';
import { useAddress } from '../shell/address.ts';
import { AddressWarning } from '../shell/address-warning.tsx';
import { PeriodPicker } from '../time/period-picker.tsx';
import { type Form, onSubmitted, Segmented, TextField } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { AccessReport } from './access-report.tsx';
import { Timeline } from './timeline.tsx';

interface Kind {
  value: string;
  label: string;
  about: string;
  /** The required filter, and its label in the form. */
  id: [NamedField, string];
  optional: [NamedField, string][];
}

const PERSON: Kind = {
  value: 'person',
  label: 'Access report',
  about: "Who used one person's data, when and why, and to whom it was disclosed. You can print the report.",
  id: ['dataSubjectId', "Person's id"],
  optional: [],
};
const KINDS: Kind[] = [
  PERSON,
  {
    value: 'entity',
    label: 'Entity',
    about: 'Everything that happened to one entity, with each change.',
    id: ['resourceId', "Entity's id"],
    optional: [['resource', 'Resource']],
  },
  { value: 'actor', label: 'Actor', about: 'Everything that one actor did.', id: ['actorId', "Actor's id"], optional: [] },
];

export default function HistoryPage(): ReactNode {
  const { params, amend, amended } = useAddress();
  const client = useQueryClient();
  const { tenantId } = useMe();
  const view = useView('all');
  const kind = KINDS.find(({ value }) => value === params.get('of')) ?? PERSON;
  const fields = [kind.id, ...kind.optional, ...(tenantId === null ? [['tenantId', 'Tenant'] as Kind['id']] : [])];
  // Only the filters that the form shows may narrow a history.
  const matchesBy = (valueFor: (field: NamedField) => string | undefined): Matches =>
    Object.fromEntries(fields.flatMap(([field]) => (valueFor(field) ? [[field, [valueFor(field)]]] : [])));
  const matches = matchesBy((field) => view.matches[field]?.[0]);
  const filters = { ...matches, from: view.period.from, to: view.period.to };
  const isNamed = kind.id[0] in matches;
  const form = useRef<HTMLFormElement>(null);
  const shown = JSON.stringify(matches);
  // After Back, the form must show the URL's ids again. The form is reset because remounting it would drop the focus.
  useEffect(() => {
    if (shown) form.current?.reset();
  }, [shown]);
  function show(typed: Form): void {
    const wanted = matchesBy((field) => typed.text(field));
    if (amended(replacing(wanted)) !== amended({})) amend(replacing(wanted));
    if (JSON.stringify(wanted) !== shown) return;
    // The ids have not changed, so nothing else would make the page read the log again.
    view.renew();
    void client.resetQueries({ queryKey: ['/v1/events'] });
  }
  // A token that is bound to a tenant reads that tenant's rows, so a URL that names the same tenant gets no warning.
  const used = { of: kind.value, tenantId, ...matches, ...periodParameters(params, view.period) };

  const actions = (
    <>
      <PeriodPicker period={view.period} onChosen={view.renew} />
      {isNamed && <ExportButton filters={filters} />}
    </>
  );
  return (
    <Page title="Histories" actions={actions}>
      <div className="card padded stack screen-only">
        <Segmented
          label="History of"
          options={KINDS}
          value={kind.value}
          onChange={(of) => amend({ ...replacing({}), of })}
        />
        <form ref={form} className="whose" onSubmit={onSubmitted(show)}>
          {fields.map(([field, label], at) => (
            <TextField
              key={field}
              label={label}
              name={field}
              defaultValue={matches[field]?.[0]}
              required={at === 0}
              placeholder={at === 0 ? '' : 'Any'}
            />
          ))}
          <button type="submit" className="button primary">
            Show
          </button>
        </form>
      </div>
      <AddressWarning used={used} />
      {!isNamed ? (
        <div className="card">
          <Empty Icon={History} title="Enter an id, or follow a link from an event">
            {kind.about}
          </Empty>
        </div>
      ) : kind === PERSON ? (
        <AccessReport filters={filters} />
      ) : (
        <Timeline filters={filters} />
      )}
    </Page>
  );
}
