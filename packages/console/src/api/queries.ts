import {
  QueryClient,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import { call, type Request } from './client.ts';
import { ApiError } from './failure.ts';
import type { Answer, PathFor } from './types.ts';

type Readable = PathFor<'get'>;
type Page = { data: unknown[]; nextCursor: string | null };
type PagedPath = { [P in Readable]: Answer<'get', P> extends Page ? P : never }[Readable];
type ItemAt<P extends PagedPath> = Answer<'get', P> extends { data: (infer Item)[] } ? Item : never;
export type Paged<Item> = UseInfiniteQueryResult<Item[]>;

const mayPass = (error: Error): boolean => error instanceof ApiError && [0, 429, 502, 503, 504].includes(error.status);

export function newQueryClient(): QueryClient {
  // A browser that is offline can still reach Annals on its own machine.
  const networkMode = 'always';
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode, refetchOnWindowFocus: false, retry: (failures, error) => failures < 2 && mayPass(error) },
      mutations: { networkMode },
    },
  });
}

export function useGet<P extends Readable>(
  path: P,
  request: Request<'get', P> = {},
  options: Pick<UseQueryOptions<Answer<'get', P>>, 'enabled' | 'refetchInterval' | 'staleTime'> = {},
): UseQueryResult<Answer<'get', P>> {
  return useQuery({
    queryKey: [path, request],
    queryFn: ({ signal }) => call('get', path, { ...request, signal }),
    ...options,
  });
}

/**
 * Reads a list page by page. After each response, `pollMs` gets all the items so far and returns the delay before the
 * next poll.
 */
export function usePaged<P extends PagedPath>(
  path: P,
  query: Request<'get', P>['query'] = {},
  pollMs?: (items: ItemAt<P>[]) => number | false,
): Paged<ItemAt<P>> {
  const itemsOf = (data?: { pages: Page[] }): ItemAt<P>[] =>
    (data?.pages ?? []).flatMap((page) => page.data) as ItemAt<P>[];
  return useInfiniteQuery({
    queryKey: [path, 'pages', query],
    queryFn: ({ pageParam: cursor, signal }) =>
      call('get', path, { query: { ...query, cursor }, signal } as Request<'get', P>) as Promise<Page>,
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    select: itemsOf,
    refetchInterval: ({ state }) => pollMs?.(itemsOf(state.data)) ?? false,
    // Do not cache the list, or returning to it would fetch every one of its pages again.
    gcTime: 0,
  });
}
