// Shows the tokens of newly created keys. Annals can't return a token again, so each token stays on every page until
// its creator dismisses it. The tokens are kept only in memory.
import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { Key } from '../api/types.ts';
import { useMe } from '../session/me.ts';
import { warnBeforeLeaving } from '../ui/leave-warning.ts';
import { Code } from '../ui/long-text.tsx';
import { Notice } from '../ui/states.tsx';
import { CopyButton } from '../ui/take-away.tsx';

type NewKey = Key & { token: string };

interface NewToken {
  made: NewKey;
  dismiss(): void;
}

const useNewTokens = create<{ tokens: NewToken[] }>(() => ({ tokens: [] }));

export function showNewToken(made: NewKey): void {
  const stopWarning = warnBeforeLeaving();
  function dismiss(): void {
    stopWarning();
    useNewTokens.setState(({ tokens }) => ({ tokens: tokens.filter((other) => other.made !== made) }));
  }
  useNewTokens.setState(({ tokens }) => ({ tokens: [{ made, dismiss }, ...tokens] }));
}

function TokenNotice({ made, dismiss }: NewToken): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => void element.current?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <Notice tone="good">
      <div ref={element} className="stack tight">
        <p>
          <strong>
            Copy the token of <bdi>{made.name}</bdi> now.
          </strong>{' '}
          Annals keeps only its hash, and can't show it again.
        </p>
        <Code label="Token">{made.token}</Code>
        <p className="row">
          <CopyButton text={made.token} />
          <button type="button" className="button small" onClick={dismiss}>
            Done
          </button>
        </p>
      </div>
    </Notice>
  );
}

/** After a sign-out, a token is shown again if its creator signs back in. It is never shown to anyone else. */
export function NewTokens(): ReactNode {
  const me = useMe();
  const mine = useNewTokens().tokens.filter(({ made }) => made.createdBy === me.id);
  if (mine.length === 0) return null;
  return (
    <section className="page stack new-tokens screen-only" aria-label="New keys">
      {mine.map((token) => (
        <TokenNotice key={token.made.id} {...token} />
      ))}
    </section>
  );
}
