import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';
import { usePaged } from '../api/queries.ts';
import type { Filters, Row } from '../api/types.ts';
import { changesOf } from '../event/differences.ts';
import { EndlessList } from '../event/endless-list.tsx';
import { sameEvent } from '../event/relations.ts';
import { ActionMark, Said } from '../event/said.tsx';
import { SideBySide } from '../event/side-by-side.tsx';
import { addressOf, useAddress } from '../shell/address.ts';
import { Time, useClock } from '../time/time.tsx';
import { Empty, Notice } from '../ui/states.tsx';

export const NO_HISTORY: ReactNode = (
  <Empty Icon={SearchX} title="No events in this period">
    An id must be exact. Letter case matters, except in an email address.
  </Empty>
);

export function MixedTenants({ rows }: { rows: readonly Row[] }): ReactNode {
  if (rows.every(({ tenantId }) => tenantId === rows[0]?.tenantId)) return null;
  return (
    <Notice tone="warn">
      This id is used in more than one tenant, where it may mean different things. Enter a tenant above.
    </Notice>
  );
}

interface MomentProps {
  row: Row;
  previous: Row | undefined;
  isWhole: boolean;
  /** Whether the timeline also lists the same event at another time. */
  isRepeated: boolean;
}

function Moment({ row, previous, isWhole, isRepeated }: MomentProps): ReactNode {
  const { amended } = useAddress();
  const clock = useClock();
  const day = clock.show(row.occurredAt, 'weekday');
  const changes = isWhole ? [] : changesOf(row);
  return (
    <>
      {(!previous || clock.show(previous.occurredAt, 'weekday') !== day) && <h2 className="day">{day}</h2>}
      <div className="moment">
        <Time at={row.occurredAt} as="second" />
        <ActionMark action={row.action} />
        <div className="stack tight">
          <p>
            <Link to={isWhole ? addressOf('/', { ...sameEvent(row), range: 'all' }) : amended({ event: row.id })}>
              <Said row={row} isWhole={isWhole} />
            </Link>{' '}
            {row.purpose && <bdi className="gist">for {row.purpose}</bdi>}{' '}
            {row.revisionCount > 0 && <span className="badge warn">Revised</span>}{' '}
            {isRepeated && <span className="badge warn">Also sent with another time</span>}
          </p>
          {changes.length > 0 && <SideBySide differences={changes} isCompact />}
        </div>
      </div>
    </>
  );
}

export function Timeline({ filters }: { filters: Filters }): ReactNode {
  const collapse = !filters.resourceId;
  const list = usePaged('/v1/events', { ...filters, collapse, limit: 100 });
  const rowsById = useMemo(() => Map.groupBy(list.data ?? [], ({ id }) => id), [list.data]);
  return (
    <>
      <MixedTenants rows={list.data ?? []} />
      <section className="card timeline" aria-label="Timeline">
        <EndlessList list={list} empty={NO_HISTORY}>
          {(row, previous) => (
            <Moment
              row={row}
              previous={previous}
              isWhole={collapse && row.entityCount > 1}
              isRepeated={rowsById.get(row.id)?.length !== 1}
            />
          )}
        </EndlessList>
      </section>
    </>
  );
}
