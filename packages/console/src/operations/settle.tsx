// The buttons that replay or discard the open dead letters which match a set of filters.
import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { Ask } from '../ui/dialogs.tsx';
import { type Form, TextField } from '../ui/fields.tsx';
import { count, counted } from '../ui/figures.ts';
import { tell } from '../ui/toasts.tsx';

export const LETTERS = '/v1/dead-letters';

interface SettleProps {
  filters: { id?: string[]; reason?: string | null; to?: string };
  /** How many dead letters match, as far as the page knows. */
  number: number;
  label: string;
  look?: string;
}

export function ReplayMany({ filters, number, label, look, onDone }: SettleProps & { onDone(): void }): ReactNode {
  async function replay(): Promise<void> {
    const { replayed, failed } = await call('post', '/v1/dead-letters/replay', { body: { filters } });
    tell(`Stored ${count(replayed)}.${failed > 0 ? ` ${count(failed)} failed again.` : ''}`);
    onDone();
  }
  return (
    <Ask
      button={label}
      look={look}
      title={`Replay ${counted(number, 'dead letter')}`}
      verb="Replay"
      stale={LETTERS}
      act={replay}
    >
      <p>Each message is tried again unchanged. If it fails again, its dead letter stays open. Nothing is stored twice.</p>
    </Ask>
  );
}

export function Discard({ filters, number, label, look }: SettleProps): ReactNode {
  async function discard(form: Form): Promise<void> {
    const { discarded } = await call('post', '/v1/dead-letters/discard', {
      body: { filters, reason: form.text('reason') },
    });
    tell(`Discarded ${counted(discarded, 'dead letter')}.`);
  }
  return (
    <Ask
      button={label}
      look={look}
      title={`Discard ${counted(number, 'dead letter')}`}
      verb="Discard permanently"
      isDangerous
      stale={LETTERS}
      act={discard}
    >
      <p>The messages are deleted, and never become rows. The log records who discarded them, and why.</p>
      <TextField label="Reason" name="reason" required autoFocus />
    </Ask>
  );
}
