// Finds the part of a dead letter's message that its error is about. An error about a field begins with the field's
// path.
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

/** A longer message is shown as it arrived, because formatting it would hang the page. */
const MAX_FORMATTED_LENGTH = 100_000;

/**
 * A `time_out_of_range` error names the row's field, `occurredAt`. These are that field's paths in each message format.
 */
const TIME_FIELDS: Record<DeadLetter['format'], string[]> = {
  cloudevents: ['time'],
  'entity-audited': ['timestamp', 'data.timestamp', 'payload.timestamp'],
  audi: ['payload.occurredAt'],
  native: ['occurredAt'],
};

type Rejection = Pick<DeadLetter, 'reason' | 'message' | 'format'>;

export const parseFieldPath = (message: string): string | undefined => /^[a-z[][\w.[\]]*(?= )/.exec(message)?.[0];

const toJsonPath = (field: string): JSONPath =>
  Array.from(field.matchAll(/\[(\d+)\]|[^.[]+/g), ([key, index]) => (index === undefined ? key : Number(index)));

/**
 * Indents the JSON. Only whitespace changes, so every value keeps its exact characters. Text that isn't JSON is
 * returned as it is.
 */
export function formatMessage(text: string, { reason }: Rejection): string {
  if (reason === 'not_json' || reason === 'too_large' || text.length > MAX_FORMATTED_LENGTH) return text;
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }));
}

/** Returns the start and end offsets of the invalid part, or `null` if that part is missing or can't be found. */
export function locateError(text: string, { reason, message, format }: Rejection): [number, number] | null {
  const field = parseFieldPath(message);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { disallowComments: true });
  } catch {
    // `parseTree` is recursive, so it can overflow the stack on a message that was rejected for its depth.
    return null;
  }
  const fields = reason === 'time_out_of_range' ? TIME_FIELDS[format] : field ? [field] : [];
  const location = fields.map((name) => tree && findNodeAtLocation(tree, toJsonPath(name))).find(Boolean) ?? errors[0];
  return location ? [location.offset, location.offset + location.length] : null;
}
