import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { DeadLetter } from '../api/types.ts';
import { type Form, TextField } from '../ui/fields.tsx';
import { shortened } from '../ui/figures.ts';
import { Code } from '../ui/long-text.tsx';
import { Part } from '../ui/page.tsx';
import { Notice } from '../ui/states.tsx';
import { saveAs } from '../ui/take-away.tsx';
import { fieldIn, laidOut, placeOfFault } from './fault.ts';

/** How many characters are shown on each side of the error. */
const AROUND = 80;

export interface Original {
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
const textOf = ({ bytes }: Original, letter: DeadLetter): string =>
  laidOut(new TextDecoder().decode(bytes), letter).replace(/\r\n?/g, '\n');

/**
 * Lists the attributes of a binary-mode CloudEvent, which are its `ce-` headers. If the error is about a missing
 * attribute, that attribute is added with an empty value.
 */
function attributesOf({ headers }: Original, { message }: DeadLetter): [string, string][] {
  const field = fieldIn(message);
  if (!('ce-specversion' in headers)) return [];
  const all = { ...(field && /^[a-z\d]+$/.test(field) && field !== 'data' && { [`ce-${field}`]: '' }), ...headers };
  return Object.entries(all).filter(([name]) => name.startsWith('ce-'));
}

/** Returns only what was edited, so that an untouched dead letter is replayed byte for byte. */
export function correctionIn(form: Form, original: Original, letter: DeadLetter): Correction {
  const text = String(form.get('message'));
  const edited = attributesOf(original, letter).filter(([name, value]) => form.text(name) !== value.trim());
  return {
    ...(text !== textOf(original, letter) && { text }),
    headers: Object.fromEntries(
      edited.map(([name]) => [name, form.text(name).replace(/[^!-~]/gu, encodeURIComponent)]),
    ),
  };
}

export function Editor({ letter: latest, original }: { letter: DeadLetter; original: Original }): ReactNode {
  // Keep the first value, so that refetching the dead letter does not move the selection while the user edits.
  const [letter] = useState(latest);
  const text = useMemo(() => textOf(original, letter), [original, letter]);
  const place = useMemo(() => placeOfFault(text, letter), [text, letter]);
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const box = area.current;
    if (!box) return;
    const [start, end] = place ?? [0, 0];
    box.setSelectionRange(start, end);
    box.focus();
    // A browser doesn't scroll to a selection that a script made.
    const share = text.slice(0, start).split('\n').length / text.split('\n').length;
    box.scrollTop = place ? box.scrollHeight * share - box.clientHeight / 2 : 0;
  }, [place, text]);

  const attributes = attributesOf(original, letter);
  const save = (
    <button type="button" className="button small" onClick={() => saveAs(`${letter.id}.bin`, original.bytes)}>
      Download the original
    </button>
  );
  return (
    <>
      {place && (
        <Part title="Where it fails">
          <Code label="Where it fails">
            {text.slice(Math.max(place[0] - AROUND, 0), place[0]).replace(/^.*\n\s*/s, '')}
            <mark>{shortened(text.slice(...place), 2 * AROUND) || ' '}</mark>
            {text.slice(place[1], place[1] + AROUND).replace(/\n.*/s, '')}
          </Code>
        </Part>
      )}
      {attributes.length > 0 && (
        <Part title="Attributes">
          <div className="columns">
            {attributes.map(([name, value]) => (
              <TextField key={name} label={name} name={name} defaultValue={value} />
            ))}
          </div>
        </Part>
      )}
      <Part title="Message" actions={save}>
        {letter.message.includes('UTF-8') && (
          <Notice tone="warn">Bytes that aren't valid UTF-8 are shown as �. If you edit the message, they are stored as �.</Notice>
        )}
        <textarea
          ref={area}
          name="message"
          className="input editor"
          aria-label="Message"
          defaultValue={text}
          spellCheck={false}
          autoCapitalize="off"
        />
      </Part>
    </>
  );
}
