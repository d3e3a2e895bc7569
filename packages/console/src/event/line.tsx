import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useGet } from '../api/queries.ts';
import type { Filters, Row } from '../api/types.ts';
import { useMe } from '../session/me.ts';
import { useAddress } from '../shell/address.ts';
import { Time } from '../time/time.tsx';
import { count, shortened } from '../ui/figures.ts';
import { Loaded } from '../ui/states.tsx';
import { changesOf, isUnchanged } from './differences.ts';
import { sameEvent } from './relations.ts';
import { ActionMark, Said } from './said.tsx';
import { hasFailed } from './sentence.ts';

const ENTITIES_SHOWN = 10;

const briefly = (value: unknown): string => shortened(typeof value === 'string' ? value : JSON.stringify(value), 32);

/**
 * Returns the detail that best distinguishes this line from its neighbours: what changed, or else the event's purpose.
 */
function gistOf(row: Row): string | null {
  const changed = changesOf(row).filter((change) => !isUnchanged(change));
  const [only] = changed;
  if (!only || row.action === 'create' || row.action === 'delete')
    return row.purpose && `for ${shortened(row.purpose, 60)}`;
  if (changed.length === 1 && only.before !== undefined && only.after !== undefined)
    return `${briefly(only.field)}: ${briefly(only.before)} → ${briefly(only.after)}`;
  return shortened(changed.map(({ field }) => field).join(', '), 80);
}

function Cells({ row, isWhole = false, isOpen }: { row: Row; isWhole?: boolean; isOpen?: boolean }): ReactNode {
  const me = useMe();
  return (
    <>
      <Time at={row.occurredAt} as="dateSecond" />
      <ActionMark action={row.action} />
      <span className="said">
        <span className="clip">
          <Said row={row} isWhole={isWhole} /> {!isWhole && <bdi className="gist">{gistOf(row)}</bdi>}
        </span>
        {isWhole && (isOpen ? <ChevronDown /> : <ChevronRight />)}
        {!isWhole && row.entityCount > 1 && <span className="badge plain">1 of {count(row.entityCount)}</span>}
        {row.revisionCount > 0 && <span className="badge warn">Revised</span>}
        {hasFailed(row) && <span className="badge bad">{row.statusCode ?? 'Failed'}</span>}
      </span>
      {me.tenantId === null && <bdi className="clip tenant">{row.tenantId}</bdi>}
    </>
  );
}

function Entities({ row, filters }: { row: Row; filters: Filters }): ReactNode {
  const { amended } = useAddress();
  const ofEvent = sameEvent(row);
  const moment = { from: row.occurredAt, to: new Date(Date.parse(row.occurredAt) + 1).toISOString() };
  const page = useGet('/v1/events', { query: { ...filters, ...ofEvent, ...moment, limit: ENTITIES_SHOWN } });
  // The API has no filter for "no tenant" or "no producer", so rows of other events with the same event id are dropped
  // here.
  const isOfEvent = ({ tenantId, producer }: Row): boolean => tenantId === row.tenantId && producer === row.producer;
  return (
    <div className="entities">
      <Loaded query={page} lines={3}>
        {({ data, hasMore }) => (
          <>
            {data.filter(isOfEvent).map((entity) => (
              <Link key={entity.id + entity.occurredAt} className="clip" to={amended({ event: entity.id })}>
                <bdi className="name">{shortened(entity.subject ?? entity.resourceId ?? '', 120)}</bdi>{' '}
                <bdi className="gist">{gistOf(entity) ?? (entity.subject && entity.resourceId)}</bdi>
              </Link>
            ))}
            {hasMore ? (
              <Link className="all" to={amended({ ...ofEvent, open: null })}>
                List them all
              </Link>
            ) : (
              data.length < row.entityCount && <small>The other entities don't match this search.</small>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

/**
 * One line of the search results. If `collapsedFrom` gives the search's filters, a bulk event is a single line that
 * expands to the entities which match them.
 */
export function EventLine({ row, collapsedFrom }: { row: Row; collapsedFrom?: Filters | undefined }): ReactNode {
  const { params, amend, amended } = useAddress();
  if (!collapsedFrom || row.entityCount === 1)
    return (
      <Link className="line" to={amended({ event: row.id })} aria-current={params.get('event') === row.id}>
        <Cells row={row} />
      </Link>
    );
  const isOpen = params.get('open') === row.id;
  return (
    <>
      <button
        type="button"
        className="line"
        aria-expanded={isOpen}
        onClick={() => amend({ open: isOpen ? null : row.id })}
      >
        <Cells row={row} isWhole isOpen={isOpen} />
      </button>
      {isOpen && <Entities row={row} filters={collapsedFrom} />}
    </>
  );
}
