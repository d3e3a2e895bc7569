import { useMutation } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, send } from '../api/client.ts';
import { memberOf } from '../api/exact-json.ts';
import { useGet } from '../api/queries.ts';
import type { DeadLetter } from '../api/types.ts';
import { useAddress } from '../shell/address.ts';
import { Time } from '../time/time.tsx';
import { useChange } from '../ui/change.tsx';
import { Modal, SentNotice } from '../ui/dialogs.tsx';
import { onSubmitted } from '../ui/fields.tsx';
import { Facts, Part } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { correctionIn, Editor, type Original } from './editor.tsx';
import { CHANNELS, REASONS } from './names.ts';
import { Discard, LETTERS } from './settle.tsx';
import { Why } from './why.tsx';

async function readOriginal({ id, channel }: DeadLetter): Promise<Original> {
  const bytes = await (await send('get', '/v1/dead-letters/{id}/raw', { id })).arrayBuffer();
  const headers =
    channel === 'nats' && (await call('get', '/v1/dead-letters/{id}/raw', { id, query: { part: 'headers' } }));
  return { bytes, headers: (memberOf(headers, 'data') ?? {}) as Record<string, string> };
}

function OpenLetter({ letter, onEdit }: { letter: DeadLetter; onEdit(): void }): ReactNode {
  const { id } = letter;
  // This is a mutation so that the message is read only on request and never refetched, because the log records each
  // read.
  const original = useMutation({ mutationFn: () => readOriginal(letter), gcTime: 0 });
  const replay = useChange({
    title: 'Replay this dead letter',
    stale: LETTERS,
    act: (form) =>
      call('post', '/v1/dead-letters/{id}/replay', {
        id,
        ...(original.data && correctionIn(form, original.data, letter)),
      }),
  });
  const failure = replay.failure ?? original.error?.message;
  return (
    <>
      <form id="correction" onChange={onEdit} className="stack" onSubmit={onSubmitted(replay.submit)}>
        {original.data ? (
          <Editor letter={letter} original={original.data} />
        ) : (
          <Part title="Message">
            <p className="muted">The message isn't redacted, so the log records that you read it.</p>
            <p>
              <button type="button" className="button" onClick={() => original.isPending || original.mutate()}>
                <Eye />
                Show and correct
              </button>
            </p>
          </Part>
        )}
        {failure && (
          <Notice tone="bad">
            <Why sentence={failure} />
          </Notice>
        )}
      </form>
      <div className="row">
        <button type="submit" form="correction" className="button primary" aria-disabled={replay.phase !== 'idle'}>
          Replay
        </button>
        <Discard filters={{ id: [id] }} number={1} label="Discard" />
        {replay.phase === 'sending' && <SentNotice />}
      </div>
    </>
  );
}

export function LetterDrawer({ id }: { id: string }): ReactNode {
  const { amend } = useAddress();
  const query = useGet('/v1/dead-letters/{id}', { id });
  const [isEdited, setEdited] = useState(false);
  const sentence = query.data?.data.message;
  return (
    <Modal
      isDrawer
      isEdited={isEdited && query.data?.data.status === 'open'}
      title={sentence ? <Why sentence={sentence} /> : 'Dead letter'}
      onClose={() => amend({ letter: null })}
    >
      <Loaded query={query}>
        {({ data: letter }) => (
          <>
            {letter.status === 'open' ? (
              <Notice tone="info">{REASONS[letter.reason].advice}</Notice>
            ) : (
              <Notice tone={letter.status === 'replayed' ? 'good' : 'plain'}>
                This dead letter was {letter.status}
                {letter.status === 'replayed' && ', and its event is in the log'}. The original message has been deleted.
              </Notice>
            )}
            <Facts
              of={{
                Reason: REASONS[letter.reason].label,
                From: `${CHANNELS[letter.channel]} · ${letter.address}`,
                Position: letter.position,
                Format: letter.format,
                Failed: <Time at={letter.failedAt} as="exact" />,
                Attempts: letter.attempts,
                Closed: letter.closedAt && <Time at={letter.closedAt} as="exact" />,
              }}
            />
            {letter.status === 'open' && <OpenLetter key={letter.id} letter={letter} onEdit={() => setEdited(true)} />}
          </>
        )}
      </Loaded>
    </Modal>
  );
}
