import type { ReactNode } from 'react';
import { truncate } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';
import { findUnusedParameters, type UsedParameters } from './unused-parameters.ts';
import { useViewUrl } from './view-url.ts';

/**
 * Names the URL parameters that the page ignored. Without this warning, someone who follows a link would assume that
 * all of its filters were applied.
 */
export function UnusedParametersWarning({ used }: { used: UsedParameters }): ReactNode {
  const unused = findUnusedParameters(useViewUrl().params, used);
  if (unused.length === 0) return null;
  return (
    <Notice tone="warn">
      This page can't use these parts of its address, and ignored them: <bdi>{truncate(unused.join(', '), 1000)}</bdi>
    </Notice>
  );
}
