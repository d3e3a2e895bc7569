import { Dialog, DialogDismiss, DialogHeading } from '@ariakit/react';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ChangeOptions, useChange } from './change.tsx';
import { onSubmitted } from './fields.tsx';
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

interface AskProps extends ChangeOptions {
  /** What the button that opens it says, and its classes. */
  button: ReactNode;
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

/** It goes beside a form's buttons, where it is in sight however long the form is. */
export function SentNotice(): ReactNode {
  return <small role="status">This has been sent, and can't be cancelled.</small>;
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
