import { FACT_NAMES, type Facts } from '@annals/record';

/** The column of a fact: `actorId` is in `actor_id`. */
export const columnOf = (fact: keyof Facts): string => fact.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const FACT_COLUMNS: readonly { fact: keyof Facts; column: string }[] = FACT_NAMES.map((fact) => ({
  fact,
  column: columnOf(fact),
}));
