import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, send } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import type { Key, Scope } from '../api/types.ts';
import { Caller } from '../session/caller.tsx';
import { useMe } from '../session/me.ts';
import { Time } from '../time/time.tsx';
import { Ask } from '../ui/dialogs.tsx';
import { Check, type Form, TextField } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { showNewToken } from './new-tokens.tsx';

const SCOPES: Record<Scope, { label: string; hint: string }> = {
  'audit:view': { label: 'View', hint: 'Search, histories and proofs' },
  'audit:export': { label: 'Export', hint: 'Start and download exports' },
  'audit:write': { label: 'Write', hint: 'Send events over HTTP' },
  'audit:admin': { label: 'Admin', hint: 'All of these, and administration' },
};

function Revoke({ id, name }: Key): ReactNode {
  const isMine = useMe().id === id;
  return (
    <Ask
      button="Revoke"
      look="small"
      title="Revoke this key"
      verb="Revoke"
      isDangerous
      stale="/v1/keys"
      act={() => send('delete', '/v1/keys/{id}', { id })}
    >
      <p>
        <bdi className="name">{name}</bdi> stops working within two seconds. This can't be undone.
      </p>
      {isMine && <Notice tone="warn">You are signed in with this key.</Notice>}
    </Ask>
  );
}

function Expiry({ expiresAt }: Key): ReactNode {
  if (!expiresAt) return 'Never';
  return Date.parse(expiresAt) <= Date.now() ? <span className="badge bad">Expired</span> : <Time at={expiresAt} />;
}

const COLUMNS: Column<Key>[] = [
  { head: 'Name', cell: ({ name }) => <bdi className="name">{name}</bdi> },
  { head: 'Scopes', cell: ({ scopes }) => scopes.map((scope) => SCOPES[scope].label).join(', ') },
  { head: 'Tenant', cell: ({ tenantId }) => tenantId ?? <span className="muted">All</span> },
  {
    head: 'Created',
    cell: ({ createdAt, createdBy }) => (
      <>
        <Time at={createdAt} />
        <Caller id={createdBy} />
      </>
    ),
  },
  { head: 'Expires', cell: (key) => <Expiry {...key} /> },
  { head: 'Revoke', fit: 'actions', cell: (key) => <Revoke {...key} /> },
];

export default function KeysPage(): ReactNode {
  const keys = useGet('/v1/keys');
  async function make(form: Form): Promise<void> {
    const body = {
      name: form.text('name'),
      scopes: form.getAll('scopes'),
      tenantId: form.text('tenantId') || null,
      expiresAt: form.text('expiresAt') || null,
    };
    showNewToken(await call('post', '/v1/keys', { body }));
  }
  const add = (
    <Ask button="New key" look="primary" title="New key" verb="Create key" stale="/v1/keys" act={make}>
      <TextField
        label="Name"
        name="name"
        hint="Who or what uses the key. The log shows its reads under this name."
        required
        autoFocus
      />
      <fieldset className="field">
        <legend>Scopes</legend>
        {Object.entries(SCOPES).map(([scope, text]) => (
          <Check key={scope} name="scopes" value={scope} defaultChecked={scope === 'audit:view'} {...text} />
        ))}
      </fieldset>
      <div className="columns">
        <TextField label="Tenant" name="tenantId" placeholder="All tenants" />
        <TextField label="Last valid day (UTC)" name="expiresAt" type="date" />
      </div>
    </Ask>
  );
  return (
    <Page
      title="Keys"
      about="Give each person and service a key of its own, so that the log can tell them apart."
      actions={add}
    >
      <div className="card">
        <Loaded query={keys}>
          {({ data }) => (
            <Table
              label="Keys"
              columns={COLUMNS}
              items={data}
              keyOf={({ id }) => id}
              empty={
                <Empty Icon={KeyRound} title="No keys yet">
                  Create a key for each reader, and keep the admin token out of daily use.
                </Empty>
              }
            />
          )}
        </Loaded>
      </div>
    </Page>
  );
}
