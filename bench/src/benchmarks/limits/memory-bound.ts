import type { Bound } from '../../report.ts';

/** Under any load, the peak memory of Annals' Node process must stay within this many megabytes. */
export const MEMORY_BOUND: Bound = { atMost: 512 };
