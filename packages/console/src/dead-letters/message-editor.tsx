import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { DeadLetter } from '../api/types.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { saveAs } from '../ui/download.ts';
import { type FormValues, TextField } from '../ui/fields.tsx';
import { truncate } from '../ui/format.ts';
import { DrawerSection } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { formatMessage, locateError, parseFieldPath } from './error-location.ts';

/** How many characters are shown on each side of the error. */
const CONTEXT_LENGTH = 80;

export interface OriginalMessage {
  bytes: ArrayBuffer;
  headers: Record<string, string>;
}

export interface Correction {
  text?: string;
  headers?: Record<string, string>;
}

/**
 * Returns the text for the editor. Line endings are normalised as a `<textarea>` does, so that unedited text compares
 * equal.
 */
const toEditorText = ({ bytes }: OriginalMessage, deadLetter: DeadLetter): string =>
  formatMessage(new TextDecoder().decode(bytes), deadLetter).replace(/\r\n?/g, '\n');

/**
 * Lists the attributes of a binary-mode CloudEvent, which are its `ce-` headers. If the error is about a missing
 * attribute, that attribute is added with an empty value.
 */
function listAttributes({ headers }: OriginalMessage, { message }: DeadLetter): [string, string][] {
  const field = parseFieldPath(message);
  if (!('ce-specversion' in headers)) return [];
  const all = { ...(field && /^[a-z\d]+$/.test(field) && field !== 'data' && { [`ce-${field}`]: '' }), ...headers };
  return Object.entries(all).filter(([name]) => name.startsWith('ce-'));
}

/** Returns only what was edited, so that an untouched dead letter is replayed byte for byte. */
export function readCorrection(form: FormValues, original: OriginalMessage, deadLetter: DeadLetter): Correction {
  const text = String(form.get('message'));
  const edited = listAttributes(original, deadLetter).filter(([name, value]) => form.text(name) !== value.trim());
  return {
    ...(text !== toEditorText(original, deadLetter) && { text }),
    headers: Object.fromEntries(
      edited.map(([name]) => [name, form.text(name).replace(/[^!-~]/gu, encodeURIComponent)]),
    ),
  };
}

export function MessageEditor({
  deadLetter: latest,
  original,
}: {
  deadLetter: DeadLetter;
  original: OriginalMessage;
}): ReactNode {
  // Keep the first value, so that refetching the dead letter does not move the selection while the user edits.
  const [deadLetter] = useState(latest);
  const text = useMemo(() => toEditorText(original, deadLetter), [original, deadLetter]);
  const errorRange = useMemo(() => locateError(text, deadLetter), [text, deadLetter]);
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const textarea = textareaRef.current;
    if (!textarea) return;
    const [start, end] = errorRange ?? [0, 0];
    textarea.setSelectionRange(start, end);
    textarea.focus();
    // A browser doesn't scroll to a selection that a script made.
    const scrollFraction = text.slice(0, start).split('\n').length / text.split('\n').length;
    textarea.scrollTop = errorRange ? textarea.scrollHeight * scrollFraction - textarea.clientHeight / 2 : 0;
  }, [errorRange, text]);

  const attributes = listAttributes(original, deadLetter);
  const downloadButton = (
    <button type="button" className="button small" onClick={() => saveAs(`${deadLetter.id}.bin`, original.bytes)}>
      Download the original
    </button>
  );
  return (
    <>
      {errorRange && (
        <DrawerSection title="Where it fails">
          <CodeBlock label="Where it fails">
            {text.slice(Math.max(errorRange[0] - CONTEXT_LENGTH, 0), errorRange[0]).replace(/^.*\n\s*/s, '')}
            <mark>{truncate(text.slice(...errorRange), 2 * CONTEXT_LENGTH) || ' '}</mark>
            {text.slice(errorRange[1], errorRange[1] + CONTEXT_LENGTH).replace(/\n.*/s, '')}
          </CodeBlock>
        </DrawerSection>
      )}
      {attributes.length > 0 && (
        <DrawerSection title="Attributes">
          <div className="columns">
            {attributes.map(([name, value]) => (
              <TextField key={name} label={name} name={name} defaultValue={value} />
            ))}
          </div>
        </DrawerSection>
      )}
      <DrawerSection title="Message" actions={downloadButton}>
        {deadLetter.message.includes('UTF-8') && (
          <Notice tone="warn">
            Bytes that aren't valid UTF-8 are shown as �. If you edit the message, they are stored as �.
          </Notice>
        )}
        <textarea
          ref={textareaRef}
          name="message"
          className="input editor"
          aria-label="Message"
          defaultValue={text}
          spellCheck={false}
          autoCapitalize="off"
        />
      </DrawerSection>
    </>
  );
}
