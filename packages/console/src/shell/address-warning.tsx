import type { ReactNode } from 'react';
import { shortened } from '../ui/figures.ts';
import { Notice } from '../ui/states.tsx';
import { useAddress } from './address.ts';
import { type UsedParameters, unusedParameters } from './unused-parameters.ts';

/** Without this warning, whoever follows a link would take the page for the answer to the link's whole question. */
export function AddressWarning({ used }: { used: UsedParameters }): ReactNode {
  const unused = unusedParameters(useAddress().params, used);
  if (unused.length === 0) return null;
  return (
    <Notice tone="warn">
      This page can't use part of its address, and left out: <bdi>{shortened(unused.join(', '), 1000)}</bdi>
    </Notice>
  );
}
