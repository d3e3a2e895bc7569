import { Dialog, DialogDismiss, DialogHeading } from '@ariakit/react';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useChange } from '../api/queries.ts';
import { type Form, onSubmitted } from './fields.tsx';
import { Notice } from './states.tsx';

interface ModalProps {
  title: ReactNode;
  /** It stands at the side, as tall as the window. */
  isDrawer?: boolean;
  /** Whether a click beside it closes it. */
  isLight?: boolean;
  /** It holds work that a stray Escape must not lose. */
  isEdited?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Modal({ title, isDrawer, isLight = false, isEdited, onClose, children }: ModalProps): ReactNode {
  return (
    <Dialog
      open
      onClose={onClose}
      hideOnInteractOutside={isLight}
      hideOnEscape={!isEdited}
      className={isDrawer ? 'dialog drawer stack' : 'dialog stack'}
      backdrop={<div className="backdrop" />}
    >
      <header className="row">
        <DialogHeading render={<h2>{title}</h2>} />
        <DialogDismiss className="button quiet small icon" aria-label="Close">
          <X />
        </DialogDismiss>
      </header>
      {children}
    </Dialog>
  );
}

interface AskProps {
  /** What the button that opens it says, and its classes. */
  button: ReactNode;
  look?: string;
  title: string;
  verb: string;
  isDangerous?: boolean;
  /** The path whose answers it changes. */
  stale: string;
  act(form: Form): Promise<unknown>;
  children: ReactNode;
}

function Question({
  title,
  verb,
  isDangerous,
  stale,
  act,
  children,
  onClose,
}: AskProps & { onClose(): void }): ReactNode {
  const change = useChange(stale, act);
  return (
    <Modal title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={onSubmitted((form) => change.isPending || change.mutate(form, { onSuccess: onClose }))}
      >
        {children}
        {change.error && <Notice tone="bad">{change.error.message}</Notice>}
        <div className="row">
          <DialogDismiss className="button push">Cancel</DialogDismiss>
          <button
            type="submit"
            className={isDangerous ? 'button danger' : 'button primary'}
            aria-disabled={change.isPending}
          >
            {verb}
          </button>
        </div>
      </form>
    </Modal>
  );
}

/** A button that has done its work may go, such as "Release", and the focus would then be nowhere. */
function keepFocusNear(button: HTMLButtonElement): () => void {
  const frame = button.closest<HTMLElement>('[role=dialog], main');
  return () => queueMicrotask(() => document.activeElement === document.body && frame?.focus({ preventScroll: true }));
}

/**
 * A button that opens a form. The form stays, with what was typed, until `act` has worked. It asks and does what it was
 * opened for, however the page behind it changes meanwhile.
 */
export function Ask(props: AskProps): ReactNode {
  const [opened, setOpened] = useState<AskProps | null>(null);
  return (
    <>
      <button
        ref={keepFocusNear}
        type="button"
        className={`button ${props.look ?? ''}`}
        aria-haspopup="dialog"
        onClick={() => setOpened(props)}
      >
        {props.button}
      </button>
      {opened && <Question {...opened} onClose={() => setOpened(null)} />}
    </>
  );
}
