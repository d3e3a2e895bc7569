// Sends a form's change to Annals once, and reports how it ended even if the form has closed by then.
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { describeFailedChange } from '../api/failure.ts';
import type { Form } from './fields.tsx';
import { warnBeforeLeaving } from './leave-warning.ts';
import { tell, tellFailure } from './toasts.tsx';

export interface ChangeOptions {
  /** The name of the change in a notification. */
  title: string;
  /** An API path. After the change is sent, every cached query under this path is fetched again. */
  stale: string;
  /**
   * Runs before `sendChange`, must change nothing, and throws to reject the form. If the form closes while this runs,
   * nothing is sent.
   */
  check?(form: Form, signal: AbortSignal): Promise<void>;
  /** Sends the change. It is never aborted, because a request that has reached the server can't be taken back. */
  act(form: Form): Promise<unknown>;
}

export interface Change {
  phase: 'idle' | 'checking' | 'sending' | 'done';
  /** Why the last attempt failed. */
  failure: string | null;
  submit(form: Form): Promise<void>;
}

export function useChange({ title, stale, check, act }: ChangeOptions, onDone?: () => void): Change {
  const client = useQueryClient();
  const [phase, setPhase] = useState<Change['phase']>('idle');
  const [failure, setFailure] = useState<string | null>(null);
  // This is a ref because state changes only on the next render, which is too late to stop a second submit. Only a
  // failure unlocks the form.
  const isLocked = useRef(false);
  const formClosed = useRef<AbortSignal>(null);
  useEffect(() => {
    const controller = new AbortController();
    formClosed.current = controller.signal;
    return () => controller.abort();
  }, []);

  function showFailure(sentence: string): void {
    isLocked.current = false;
    setPhase('idle');
    setFailure(sentence);
  }

  async function send(form: Form, closed: AbortSignal): Promise<void> {
    setPhase('sending');
    const stopWarning = warnBeforeLeaving();
    try {
      await act(form);
      setPhase('done');
      if (closed.aborted) tell(<span>“{title}” went through after its form was closed.</span>);
      else onDone?.();
    } catch (error) {
      const { sentence, isCertain } = describeFailedChange(error as Error);
      if (closed.aborted)
        tellFailure(new Error(`“${title}” ${isCertain ? 'failed' : 'was not confirmed'}. ${sentence}`));
      else showFailure(sentence);
    } finally {
      stopWarning();
      void client.invalidateQueries({ predicate: ({ queryKey }) => `${queryKey[0]}`.startsWith(stale) });
    }
  }

  async function submit(form: Form): Promise<void> {
    const closed = formClosed.current;
    if (isLocked.current || !closed) return;
    isLocked.current = true;
    setFailure(null);
    if (check) {
      setPhase('checking');
      try {
        await check(form, closed);
      } catch (error) {
        showFailure((error as Error).message);
        return;
      }
    }
    if (!closed.aborted) await send(form, closed);
  }

  return { phase, failure, submit };
}
