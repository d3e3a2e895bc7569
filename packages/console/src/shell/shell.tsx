import './shell.css';
import { Compass, Lock } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useRef } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Link, Navigate, Route, Routes, useLocation } from 'react-router';
import { NewTokens } from '../admin/new-tokens.tsx';
import { ExportWatch } from '../exports/watch.tsx';
import { mayExport, mayView, useMe } from '../session/me.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Failure, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { useAddress } from './address.ts';
import { PAGES } from './pages.ts';
import { Sidebar } from './sidebar.tsx';

const EventDrawer = lazy(() => import('../event/drawer.tsx'));

/**
 * Shown when a page fails to render. The usual cause is that Annals was upgraded after this tab was opened, and no
 * longer serves the script that the tab requests.
 */
function Broken(): ReactNode {
  return (
    <Page title="Something went wrong">
      <Failure error={new Error("This view couldn't be shown")} retry={() => location.reload()} />
    </Page>
  );
}

export function Shell(): ReactNode {
  const me = useMe();
  const { pathname } = useLocation();
  const event = useAddress().params.get('event');
  const main = useRef<HTMLElement>(null);
  const pages = PAGES.filter(({ right }) => right(me));
  const [home] = pages;

  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [pathname]);

  const refused = (
    <Page title="Access denied">
      <Empty Icon={Lock} title="Your token doesn't open this page">
        It has {me.scopes.join(', ') || 'no scope'}
        {me.tenantId !== null && ', and is bound to one tenant'}. Ask an admin for another token.
      </Empty>
    </Page>
  );
  const missing = (
    <Page title="Not found">
      <Empty Icon={Compass} title="There is no such page">
        <Link to="/">Go to the home page</Link>
      </Empty>
    </Page>
  );

  return (
    <div className="shell">
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <Sidebar pages={pages} />
      <main ref={main} tabIndex={-1}>
        <NewTokens />
        <ErrorBoundary FallbackComponent={Broken} resetKeys={[pathname, event]}>
          <Suspense fallback={<Loading />}>
            <Routes>
              {PAGES.map(({ path, right, Page }) => {
                const otherwise = path === '/' && home ? <Navigate to={home.path} replace /> : refused;
                return <Route key={path} path={path} element={right(me) ? <Page /> : otherwise} />;
              })}
              <Route path="*" element={missing} />
            </Routes>
          </Suspense>
          <Suspense>{event && mayView(me) && <EventDrawer id={event} />}</Suspense>
        </ErrorBoundary>
      </main>
      {mayExport(me) && <ExportWatch />}
      <Toasts />
    </div>
  );
}
