// What can be read from the name of an event's type.
import type { Facts, Format } from './record.ts';
import { remember } from './remember.ts';
import { wordsOf } from './text.ts';

/** A version as a dotted segment anywhere (`.v1`, `.v2beta1`, `.v1.0`), or as an ending such as `_v2` or `V2`. */
const VERSION = /\.[vV]\d+(?:(?:alpha|beta)\d*)?(?:\.\d+){0,2}(?=\.|$)|(?:[_:/@-][vV]|(?<=[a-z])V)\d+$/g;

export const withoutVersion = (type: string): string => type.replace(VERSION, '');

/** The lower-case words of a type, without its version. The last word is usually the verb. */
export const typeWords: (type: string) => readonly string[] = remember((type) => wordsOf(withoutVersion(type)));

/** Every name in the CloudEvents catalogue has this form, so a row with any other type was not renamed. */
export const CATALOGUE_NAME = /^[A-Z_]+$/;

/** The type that the publisher gave a CloudEvent which the catalogue may have renamed. It is `null` for other events. */
export function publisherType(format: Format, facts: Pick<Facts, 'eventType' | 'metadata'>): string | null {
  if (format !== 'cloudevents' || !CATALOGUE_NAME.test(facts.eventType)) return null;
  const { type } = JSON.parse(facts.metadata ?? '{}');
  return typeof type === 'string' ? type : null;
}

/** `wanted` is a type, or a prefix such as `keys.*`. */
export const matchesType = (wanted: string, type: string | null): boolean =>
  type !== null && (wanted.endsWith('*') ? type.startsWith(wanted.slice(0, -1)) : type === wanted);
