import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import type { Export, Filters } from '../api/types.ts';
import { FilterChips } from '../search/filter-chips.tsx';
import { mayExport, useMe } from '../session/me.ts';
import { Ask } from '../ui/dialogs.tsx';
import { Check, type Form } from '../ui/fields.tsx';
import { count } from '../ui/figures.ts';
import { Facts } from '../ui/page.tsx';
import { tell } from '../ui/toasts.tsx';
import { awaitExport } from './watch.tsx';

export const FORMATS: Record<Export['format'], { label: string; hint: string }> = {
  csv: { label: 'CSV', hint: 'For a spreadsheet' },
  ndjson: { label: 'NDJSON', hint: 'Exact rows, as one line of JSON each' },
  ocsf: { label: 'OCSF', hint: 'For a SIEM' },
};

export function FormatField(): ReactNode {
  return (
    <fieldset className="field">
      <legend>Format</legend>
      {Object.entries(FORMATS).map(([value, text]) => (
        <Check key={value} type="radio" name="format" value={value} defaultChecked={value === 'csv'} {...text} />
      ))}
    </fieldset>
  );
}

export async function beginExport(filters: Filters, form: Form): Promise<void> {
  awaitExport(await call('post', '/v1/exports', { body: { filters, format: form.text('format') } }));
  tell("The export has started. You'll get a notification here when it is ready.");
}

export function ExportButton({ filters, rows }: { filters: Filters; rows?: number | undefined }): ReactNode {
  if (!mayExport(useMe())) return null;
  return (
    <Ask
      button={
        <>
          <Download />
          Export
        </>
      }
      title="Export this view"
      verb="Start export"
      stale="/v1/exports"
      act={(form) => beginExport(filters, form)}
    >
      <Facts of={{ Matching: <FilterChips filters={filters} />, Rows: rows !== undefined && count(rows) }} />
      <FormatField />
    </Ask>
  );
}
