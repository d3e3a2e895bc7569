import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';

const TOAST_DURATION_MS = 6000;

interface Toast {
  id: number;
  content: ReactNode;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

const dismiss = (id: number): void =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));

/**
 * A toast of plain text disappears by itself. Other content may hold a link or an error, so it stays until it is
 * dismissed.
 */
export function showToast(content: ReactNode): void {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { id, content }] }));
  if (typeof content === 'string') setTimeout(() => dismiss(id), TOAST_DURATION_MS);
}

export const showErrorToast = (error: Error): void => showToast(<span role="alert">{error.message}</span>);

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  useEffect(() => () => useToasts.setState({ toasts: [] }), []);
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map(({ id, content }) => (
        <div key={id} className="toast row">
          {content}
          <button type="button" className="button quiet small icon" aria-label="Dismiss" onClick={() => dismiss(id)}>
            <X />
          </button>
        </div>
      ))}
    </section>
  );
}
