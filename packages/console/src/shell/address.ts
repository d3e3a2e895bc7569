// The URL holds the whole state of a view. This module reads the URL, and builds URLs that differ from it in a few
// parameters.
import { useLocation, useNavigate } from 'react-router';
import { paramsOf } from '../api/client.ts';

/** New values for URL parameters. `null` or `undefined` removes a parameter. */
export type Amendment = Record<string, string | readonly string[] | null | undefined>;

export const addressOf = (path: string, fields: Amendment = {}): string =>
  `${path}?${paramsOf(fields)}`.replace(/\?$/, '');

export interface Address {
  params: URLSearchParams;
  /** Returns the current URL with these changes, for use in a link. */
  amended(amendment: Amendment): string;
  /** Navigates to the current URL with these changes. */
  amend(amendment: Amendment): void;
}

export function useAddress(): Address {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const params = new URLSearchParams(search);
  const amended = (amendment: Amendment): string =>
    addressOf(pathname, {
      ...Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)])),
      ...amendment,
    });
  return { params, amended, amend: (amendment) => void navigate(amended(amendment)) };
}
