// Where in a message its rejection points. The sentence begins with the field's path, if it is about one.
import {
  applyEdits,
  findNodeAtLocation,
  format,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
} from 'jsonc-parser';
import type { DeadLetter } from '../api/types.ts';

/** Beyond this, a message is shown as it came, since laying it out would hang the page. */
const MAX_LAID_OUT = 100_000;

/** A rejection for its time names the row's field, which each format has under its own name. */
const TIME_FIELDS: Record<DeadLetter['format'], string[]> = {
  cloudevents: ['time'],
  'entity-audited': ['timestamp', 'data.timestamp', 'payload.timestamp'],
  audi: ['payload.occurredAt'],
  native: ['occurredAt'],
};

type Rejection = Pick<DeadLetter, 'reason' | 'message' | 'format'>;

export const fieldIn = (sentence: string): string | undefined => /^[a-z[][\w.[\]]*(?= )/.exec(sentence)?.[0];

const pathOf = (field: string): JSONPath =>
  Array.from(field.matchAll(/\[(\d+)\]|[^.[]+/g), ([key, index]) => (index === undefined ? key : Number(index)));

/** Laying out moves only spaces, so each value keeps its very characters. What isn't JSON is left as it is. */
export function laidOut(text: string, { reason }: Rejection): string {
  if (reason === 'not_json' || reason === 'too_large' || text.length > MAX_LAID_OUT) return text;
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }));
}

/** The start and end of what is at fault, or `null` if that is absent or can't be told. */
export function placeOfFault(text: string, { reason, message, format }: Rejection): [number, number] | null {
  const field = fieldIn(message);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { disallowComments: true });
  } catch {
    // It recurses, and a message may be here for its depth.
    return null;
  }
  const fields = reason === 'time_out_of_range' ? TIME_FIELDS[format] : field ? [field] : [];
  const place = fields.map((name) => tree && findNodeAtLocation(tree, pathOf(name))).find(Boolean) ?? errors[0];
  return place ? [place.offset, place.offset + place.length] : null;
}
