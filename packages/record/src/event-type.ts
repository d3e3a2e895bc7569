// Reads information out of an event type's name, such as `iam.user.created.v1`.

import { memoize } from './memoize.ts';
import type { Facts, Format } from './record.ts';
import { splitWords } from './text.ts';

/**
 * Matches a version, either as a dotted segment anywhere in a type (`.v1`, `.v2beta1`, `.v1.0`) or as a suffix such as
 * `_v2` or `V2`.
 */
const VERSION = /\.[vV]\d+(?:(?:alpha|beta)\d*)?(?:\.\d+){0,2}(?=\.|$)|(?:[_:/@-][vV]|(?<=[a-z])V)\d+$/g;

export const stripVersion = (type: string): string => type.replace(VERSION, '');

/** Splits an event type into lower-case words, leaving out its version. The last word is usually the verb. */
export const splitTypeWords: (type: string) => readonly string[] = memoize((type) => splitWords(stripVersion(type)));

/**
 * The CloudEvents decoder renames the types in its catalogue, for example `iam.user.created` to `USER_CREATED`. Every
 * catalogue name matches this pattern, so a row whose type doesn't match was not renamed.
 */
export const CATALOGUE_NAME = /^[A-Z_]+$/;

/**
 * Returns the type that the publisher gave a CloudEvent, if the catalogue may have renamed it. Returns `null` for all
 * other events.
 */
export function findPublisherType(format: Format, facts: Pick<Facts, 'eventType' | 'metadata'>): string | null {
  if (format !== 'cloudevents' || !CATALOGUE_NAME.test(facts.eventType)) return null;
  const { type } = JSON.parse(facts.metadata ?? '{}');
  return typeof type === 'string' ? type : null;
}

/** `pattern` is either a whole event type, or a prefix followed by `*`, such as `keys.*`. */
export const matchesType = (pattern: string, type: string | null): boolean =>
  type !== null && (pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : type === pattern);
