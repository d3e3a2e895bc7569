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
  onClose(): void;
  children: ReactNode;
}

export function Modal({ title, isDrawer, isLight = false, onClose, children }: ModalProps): ReactNode {
  return (
    <Dialog
      open
      onClose={onClose}
      hideOnInteractOutside={isLight}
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

/** A button that opens a form. The form stays, with what was typed, until `act` has worked. */
export function Ask(props: AskProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={`button ${props.look ?? ''}`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {props.button}
      </button>
      {isOpen && <Question {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
