import './search.css';
import { type InfiniteData, useQueryClient } from '@tanstack/react-query';
import { ArrowUp, Radio, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { Link } from 'react-router';
import { usePaged } from '../api/queries.ts';
import { EndlessList } from '../event/endless-list.tsx';
import { EventLine } from '../event/line.tsx';
import { ExportButton } from '../exports/export-button.tsx';
import { useAddress } from '../shell/address.ts';
import { AddressWarning } from '../shell/address-warning.tsx';
import { type Bounds, isInstant } from '../time/period.ts';
import { PeriodPicker } from '../time/period-picker.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { useCounts } from './counts.ts';
import { Facets } from './facets.tsx';
import { FirstEvent, useIsUnused } from './first-event.tsx';
import { Histogram } from './histogram.tsx';
import { useLiveTail } from './live-tail.ts';
import { SearchBox } from './search-box.tsx';
import { searchText } from './syntax.ts';
import { periodParameters, replacing, useView } from './view.ts';

const ROWS_PER_PAGE = 200;
/** During a live tail, a preset's start moves forward only this often, because each move reloads the whole view. */
const LIVE_RENEWAL_MS = 5 * 60_000;

export function SearchPage(): ReactNode {
  const { params, amend, amended } = useAddress();
  const client = useQueryClient();
  const view = useView('30d');
  const { filters, matches, period } = view;
  const isLive = params.has('live');
  // A user who searches for one event or entity wants its individual rows, so bulk events are not collapsed.
  const collapse = !matches.eventId && !matches.resourceId;
  const list = usePaged('/v1/events', { ...filters, collapse, limit: ROWS_PER_PAGE });
  const counts = useCounts(filters, isLive);

  function refreshList(): void {
    const key = { queryKey: ['/v1/events', 'pages'] };
    client.setQueriesData<InfiniteData<unknown>>(
      key,
      (data) => data && { pages: data.pages.slice(0, 1), pageParams: data.pageParams.slice(0, 1) },
    );
    void client.invalidateQueries(key);
  }
  function refresh(): void {
    view.renew();
    refreshList();
    void client.invalidateQueries({ queryKey: ['/v1/stats'] });
  }
  const tail = useLiveTail(filters, isLive, list.isFetching, () => {
    view.renew(LIVE_RENEWAL_MS);
    refreshList();
  });

  const isUnused = useIsUnused(list.data);
  const wasUnused = useRef(false);
  const showFirstEvent = useEffectEvent(refresh);
  useEffect(() => {
    if (wasUnused.current && !isUnused) showFirstEvent();
    wasUnused.current = isUnused;
  }, [isUnused]);

  /**
   * Zooms to the selected bars. The first and last bars may extend beyond the current period, so the range is clamped
   * to it.
   */
  function zoom({ from, to }: Bounds): void {
    const within = (bound: string | undefined): string[] => (bound && isInstant(bound) ? [bound] : []);
    amend({
      from: [from, ...within(period.from)].sort().at(-1),
      to: [to, ...within(period.to)].sort()[0],
      range: null,
      live: null,
    });
  }

  const actions = (
    <>
      <PeriodPicker period={period} onChosen={view.renew} />
      <button
        type="button"
        className="button"
        aria-pressed={isLive}
        onClick={() => amend(isLive ? { live: null } : { live: 'on', to: null })}
      >
        <Radio />
        Live
      </button>
      <ExportButton filters={filters} rows={counts.isPlaceholderData ? undefined : counts.data?.total} />
    </>
  );
  const nothing = (
    <Empty Icon={SearchX} title="No events match">
      {period.preset === 'all' ? (
        'A search matches whole words and exact values. Only email addresses and words match in any letter case.'
      ) : (
        <Link to={amended({ range: 'all', from: null, to: null })}>Search all time</Link>
      )}
    </Empty>
  );

  return (
    <Page title="Search" actions={actions}>
      <SearchBox
        view={view}
        onSearch={(wanted) => (searchText(wanted) === searchText(matches) ? refresh() : amend(replacing(wanted)))}
      />
      <AddressWarning
        used={{
          ...matches,
          ...periodParameters(params, period),
          q: params.getAll('q'),
          live: params.getAll('live'),
          open: params.get('open'),
        }}
      />
      {tail.error && <Notice tone="warn">The live tail is waiting. {tail.error.message}</Notice>}
      {isUnused && <FirstEvent />}
      {list.isLoadingError ? (
        <div className="card">
          <Loaded query={{ ...list, refetch: refresh }}>{() => null}</Loaded>
        </div>
      ) : (
        !(isUnused && list.data?.length === 0) && (
          <div className="results">
            <section className="card overview" aria-label="Rows over time" aria-busy={counts.isPlaceholderData}>
              <Loaded query={counts}>{(data) => <Histogram counts={data} onZoom={zoom} />}</Loaded>
            </section>
            <Facets filters={filters} isLive={isLive} />
            <section className="card events" aria-label="Events">
              <EndlessList list={list} empty={nothing}>
                {(row) => <EventLine row={row} collapsedFrom={collapse ? filters : undefined} />}
              </EndlessList>
            </section>
          </div>
        )
      )}
      {tail.isBehind && (
        <button type="button" className="button primary behind" onClick={() => window.scrollTo(0, 0)}>
          <ArrowUp />
          New events
        </button>
      )}
    </Page>
  );
}
