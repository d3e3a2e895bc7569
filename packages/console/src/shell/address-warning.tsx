import type { ReactNode } from 'react';
import { shortened } from '../ui/figures.ts';
import { Notice } from '../ui/states.tsx';
import { useAddress } from './address.ts';
import { type UsedParameters, unusedParameters } from './unused-parameters.ts';

/**
 * Names the URL parameters that the page ignored. Without this warning, someone who follows a link would assume that
 * all of its filters were applied.
 */
export function AddressWarning({ used }: { used: UsedParameters }): ReactNode {
  const unused = unusedParameters(useAddress().params, used);
  if (unused.length === 0) return null;
  return (
    <Notice tone="warn">
      This page can't use these parts of its address, and ignored them: <bdi>{shortened(unused.join(', '), 1000)}</bdi>
    </Notice>
  );
}
