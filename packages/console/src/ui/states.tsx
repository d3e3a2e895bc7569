// Notices, and what a view shows while it is loading, when it is empty, and when it has failed.
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info, plain: Info };

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function Loading({ lines = 5 }: { lines?: number }): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      {Array.from(Array(lines).keys(), (line) => (
        <i key={line} />
      ))}
    </div>
  );
}

export function EmptyState({
  Icon,
  title,
  children,
}: {
  Icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export function ErrorState({ error, retry }: { error: Error; retry(): unknown }): ReactNode {
  return (
    <div className="empty bad" role="alert">
      <CircleAlert />
      <div>{error.message}</div>
      <button type="button" className="button small" onClick={() => retry()}>
        Try again
      </button>
    </div>
  );
}

interface QueryResultProps<Data> {
  query: { data: Data | undefined; error: Error | null; isRefetchError: boolean; refetch(): unknown };
  lines?: number;
  children(data: Data): ReactNode;
}

/** Renders a query's loading state or its error, or else passes its data to `children`. */
export function QueryResult<Data>({ query, lines, children }: QueryResultProps<Data>): ReactNode {
  const { data, error, isRefetchError, refetch } = query;
  if (data === undefined) return error ? <ErrorState error={error} retry={refetch} /> : <Loading lines={lines} />;
  return (
    <>
      {isRefetchError && <Notice tone="warn">This may be out of date. {error?.message}</Notice>}
      {children(data)}
    </>
  );
}
