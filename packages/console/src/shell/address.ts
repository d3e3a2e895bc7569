// The address holds the whole view. These read it, and make addresses that differ from it in a few parameters.
import { useLocation, useNavigate } from 'react-router';
import { paramsOf } from '../api/client.ts';

/** `null` takes a parameter out. */
export type Amendment = Record<string, string | readonly string[] | null | undefined>;

export const addressOf = (path: string, fields: Amendment = {}): string =>
  `${path}?${paramsOf(fields)}`.replace(/\?$/, '');

export interface Address {
  params: URLSearchParams;
  amended(amendment: Amendment): string;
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
