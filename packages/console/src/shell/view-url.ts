// The URL holds the whole state of a view. This module reads the URL, and builds URLs that differ from it in a few
// parameters.
import { useLocation, useNavigate } from 'react-router';
import { toSearchParams } from '../api/client.ts';

/** New values for URL parameters. `null` or `undefined` removes a parameter. */
export type ParamChanges = Record<string, string | readonly string[] | null | undefined>;

export const buildUrl = (path: string, fields: ParamChanges = {}): string =>
  `${path}?${toSearchParams(fields)}`.replace(/\?$/, '');

export interface ViewUrl {
  params: URLSearchParams;
  /** Returns the current URL with these changes, for use in a link. */
  urlWith(changes: ParamChanges): string;
  /** Navigates to the current URL with these changes. */
  updateParams(changes: ParamChanges): void;
}

export function useViewUrl(): ViewUrl {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const params = new URLSearchParams(search);
  const urlWith = (changes: ParamChanges): string =>
    buildUrl(pathname, {
      ...Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)])),
      ...changes,
    });
  return { params, urlWith, updateParams: (changes) => void navigate(urlWith(changes)) };
}
