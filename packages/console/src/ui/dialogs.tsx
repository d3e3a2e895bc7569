import { Dialog, DialogDismiss, DialogHeading } from '@ariakit/react';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ChangeOptions, useChange } from './change.tsx';
import { onSubmitted } from './fields.tsx';
import { Notice } from './states.tsx';

interface ModalProps {
  title: ReactNode;
  /** Shows the dialog as a full-height panel at the side of the window. */
  isDrawer?: boolean;
  isLight?: boolean;
  /** While this is true, Escape does not close the dialog, so that a stray key press can't lose the edits. */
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

interface AskProps extends ChangeOptions {
  /** The content of the button that opens the dialog. */
  button: ReactNode;
  /** Extra CSS classes for that button. */
  look?: string;
  verb: string;
  isDangerous?: boolean;
  children: ReactNode;
}

function Question({ verb, isDangerous, children, onClose, ...options }: AskProps & { onClose(): void }): ReactNode {
  const { phase, failure, submit } = useChange(options, onClose);
  const isSent = phase === 'sending' || phase === 'done';
  return (
    <Modal title={options.title} onClose={onClose}>
      <form className="stack" onSubmit={onSubmitted(submit)}>
        {children}
        {failure && <Notice tone="bad">{failure}</Notice>}
        <div className="row">
          {isSent && <SentNotice />}
          <DialogDismiss className="button push">{isSent ? 'Close' : 'Cancel'}</DialogDismiss>
          <button
            type="submit"
            className={isDangerous ? 'button danger' : 'button primary'}
            aria-disabled={phase !== 'idle'}
          >
            {verb}
          </button>
        </div>
      </form>
    </Modal>
  );
}

/** Place this beside a form's buttons, where it is visible however long the form is. */
export function SentNotice(): ReactNode {
  return <small role="status">The request has been sent, and can't be cancelled.</small>;
}

/**
 * A button such as "Release" disappears once its action succeeds, and the focus would be lost. This ref callback then
 * moves the focus to the enclosing dialog or page.
 */
function keepFocusNear(button: HTMLButtonElement): () => void {
  const frame = button.closest<HTMLElement>('[role=dialog], main');
  return () => queueMicrotask(() => document.activeElement === document.body && frame?.focus({ preventScroll: true }));
}

/**
 * A button that opens a form in a dialog. The form stays open, with what was typed, until `sendChange` succeeds. The
 * dialog keeps the props that it was opened with, so its question and its action stay the same if the page behind it
 * changes.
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
