// The layout components that pages are built from.
import { Fragment, type ReactNode, useId } from 'react';
import { count } from './figures.ts';

interface Framed {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: Framed & { about?: string }): ReactNode {
  return (
    <div className="page stack">
      <title>{`${title} · Annals`}</title>
      <header className="row screen-only">
        <div>
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, actions, children }: Framed): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header className="row">
        <h2 id={id}>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Part({ title, actions, children }: Framed): ReactNode {
  const id = useId();
  return (
    <section className="stack tight" aria-labelledby={id}>
      <div className="row">
        <h3 id={id}>{title}</h3>
        <span className="row push">{actions}</span>
      </div>
      {children}
    </section>
  );
}

/** A list of names and values. An item that has no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          (value || value === 0) && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{typeof value === 'string' ? <bdi>{value}</bdi> : value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

/** A row of headline numbers, each with its name and an optional note. */
export function Figures({ of }: { of: readonly [name: string, value: number | string, note?: string][] }): ReactNode {
  return (
    <dl className="figures">
      {of.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {typeof value === 'number' ? count(value) : value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
