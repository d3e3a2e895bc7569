import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import { isUnboundAdmin, nameOf, useMe } from './me.ts';

/** "by" whoever has this id: a key's name where this token may know it. */
export function Caller({ id }: { id: string }): ReactNode {
  const me = useMe();
  const keys = useGet('/v1/keys', {}, { enabled: isUnboundAdmin(me), staleTime: 60_000 }).data?.data;
  const name = id === me.id ? nameOf(me) : keys?.find((key) => key.id === id)?.name;
  return (
    <small title={id}>
      by <bdi>{name ?? id}</bdi>
    </small>
  );
}
