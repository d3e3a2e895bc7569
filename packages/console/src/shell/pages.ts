import {
  Activity,
  CalendarClock,
  Download,
  Eraser,
  History,
  KeyRound,
  type LucideIcon,
  MailWarning,
  Scale,
  Search,
  ShieldCheck,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { SearchPage } from '../search/page.tsx';
import { isAdmin, isUnboundAdmin, mayExport, mayView, type Right, seesAllTenants } from '../session/me.ts';

export interface PageEntry {
  path: string;
  section: 'Log' | 'Operations' | 'Administration';
  name: string;
  Icon: LucideIcon;
  /** Who may open the page. The API would reject its requests from anyone else. */
  right: Right;
  Page: ComponentType;
}

const page = (
  section: PageEntry['section'],
  name: string,
  path: string,
  Icon: LucideIcon,
  right: Right,
  Page: ComponentType,
): PageEntry => ({ section, name, path, Icon, right, Page });

// biome-ignore format: a line for each page
export const PAGES: readonly PageEntry[] = [
  page('Log', 'Search', '/', Search, mayView, SearchPage),
  page('Log', 'Histories', '/history', History, mayView, lazy(() => import('../history/page.tsx'))),
  page('Log', 'Exports', '/exports', Download, mayExport, lazy(() => import('../exports/page.tsx'))),
  page('Operations', 'Sources', '/sources', Activity, seesAllTenants, lazy(() => import('../operations/sources.tsx'))),
  page('Operations', 'Dead letters', '/dead-letters', MailWarning, isUnboundAdmin, lazy(() => import('../operations/letters.tsx'))),
  page('Administration', 'Keys', '/keys', KeyRound, isUnboundAdmin, lazy(() => import('../admin/keys.tsx'))),
  page('Administration', 'Holds', '/holds', Scale, isAdmin, lazy(() => import('../admin/holds.tsx'))),
  page('Administration', 'Retention', '/retention', CalendarClock, isUnboundAdmin, lazy(() => import('../admin/retention.tsx'))),
  page('Administration', 'Erasure', '/erasure', Eraser, isUnboundAdmin, lazy(() => import('../admin/erasure.tsx'))),
  page('Administration', 'Ledger', '/ledger', ShieldCheck, isAdmin, lazy(() => import('../admin/ledger.tsx'))),
];
