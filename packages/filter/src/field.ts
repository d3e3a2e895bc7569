// What an entry of the registry in `fields.ts` can say.
import type { Comparison, CountableComparison } from './comparisons/comparison.ts';

/**
 * What a text parameter accepts. `parse.ts` turns this into a schema, so that the registry itself needs no zod: the
 * publisher kit's build reads the registry for its types.
 */
export type AcceptedText =
  | { type: 'text' }
  | { type: 'choice'; choices: readonly string[] }
  /** Any text, which is converted to upper case. */
  | { type: 'upperCase' }
  /** Any text, which is looked for both as it was given and in upper case. */
  | { type: 'asGivenOrUpperCase' }
  /** An IPv4 or IPv6 address, which is converted to the form in which addresses are stored. */
  | { type: 'ipAddress' }
  /** Text that holds at least one word. The parameter may be given `maxSearches` times. */
  | { type: 'search'; maxCharacters: number; maxSearches: number };

export interface AcceptedInteger {
  type: 'integer';
  min: number;
  max: number;
}

/** With `isCountable`, `/v1/stats` takes the field as `by` and as `distinct`. */
type ComparedBy<Value> =
  | { comparison: Comparison<Value>; isCountable?: false }
  | { comparison: CountableComparison<Value>; isCountable: true };

interface Documented {
  /** A few words, which the command line's help and the console's suggestions show. */
  summary: string;
  /** The parameter's description in the OpenAPI document, if that needs to say more than the summary. */
  description?: string;
}

/** A field that users can filter by. Without `accepts`, its parameter takes any text that isn't empty. */
export type FilterField = Documented &
  ((ComparedBy<string> & { accepts?: AcceptedText }) | (ComparedBy<number> & { accepts: AcceptedInteger }));

/** A field that only Annals' own code puts into a tree. It has no parameter and no flag. */
export interface InternalField {
  comparison: Comparison<string>;
  /** Treats the condition as true for all versions of a row or for none, whichever columns the comparison reads. */
  isRowLevel?: true;
}
