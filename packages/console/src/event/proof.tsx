import { Download } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { pretty } from '../api/exact-json.ts';
import { ApiError } from '../api/failure.ts';
import { useGet } from '../api/queries.ts';
import type { Row } from '../api/types.ts';
import { usePreferences } from '../shell/preferences.ts';
import { TextField } from '../ui/fields.tsx';
import { counted } from '../ui/figures.ts';
import { Facts } from '../ui/page.tsx';
import { Notice } from '../ui/states.tsx';
import { saveAs } from '../ui/take-away.tsx';
import { type Checkpoint, checkProof, PUBLIC_KEY } from './check-proof.ts';

const keysIn = (text: string): string[] => text.split(/\s+/).filter((word) => PUBLIC_KEY.test(word));

/** The keys to check with: the reader's own copies if there are any, since a server that lies could also name its own key. */
export function useTrustedKeys(named: readonly { key: string }[] | undefined): string[] | undefined {
  const { trustedKey } = usePreferences();
  return useMemo(
    () => (keysIn(trustedKey).length > 0 ? keysIn(trustedKey) : named?.map(({ key }) => key)),
    [trustedKey, named],
  );
}

export function OwnKeyField(): ReactNode {
  const { trustedKey } = usePreferences();
  const isBroken = trustedKey.trim() !== '' && keysIn(trustedKey).length === 0;
  return (
    <TextField
      label="Your own copy of the public key"
      hint={
        isBroken
          ? 'That is not a whole key, so the one that this server names is used.'
          : 'If you paste one, or several, this browser checks with those alone. If not, it takes the key from this server.'
      }
      aria-invalid={isBroken}
      value={trustedKey}
      onChange={({ target }) => usePreferences.setState({ trustedKey: target.value })}
    />
  );
}

export function ProofCheck({ id, versions }: { id: string; versions: readonly Row[] }): ReactNode {
  const proof = useGet('/v1/events/{id}/proof', { id });
  const ledger = useGet('/v1/ledger');
  const keys = useTrustedKeys(ledger.data?.publicKeys);
  const outcome = useMemo((): Checkpoint | Error | undefined => {
    try {
      return proof.data && keys && checkProof(proof.data, id, versions, keys);
    } catch (error) {
      return error as Error;
    }
  }, [proof.data, keys, id, versions]);

  const error = proof.error ?? ledger.error;
  if (proof.isFetching || ledger.isPending) return <Notice tone="plain">Checking the proof…</Notice>;
  if (error && !(error instanceof ApiError && error.status === 409))
    return (
      <Notice tone="warn">
        <strong>Not checked.</strong> {error.message}{' '}
        <button type="button" className="button small" onClick={() => Promise.all([proof.refetch(), ledger.refetch()])}>
          Try again
        </button>
      </Notice>
    );

  const fault = error ?? (outcome instanceof Error ? outcome : null);
  const checkpoint = outcome instanceof Error || fault ? undefined : outcome;
  return (
    <Notice tone={checkpoint ? 'good' : 'bad'}>
      {checkpoint ? (
        <p>
          <strong>Proof checked in this browser.</strong> This event is in the signed ledger, unchanged.
        </p>
      ) : (
        <p>
          <strong>The proof fails.</strong> {fault?.message}
          {ledger.data &&
            !keys?.includes(ledger.data.publicKey) &&
            '. The server names another key than the one you pasted, as it would after a rotation.'}
        </p>
      )}
      {proof.data && (
        <details className="proof">
          <summary>The proof and its key</summary>
          <div className="stack">
            {checkpoint && (
              <Facts
                of={{
                  Checkpoint: `${counted(checkpoint.size, 'entry')} of ${checkpoint.origin}`,
                  Root: <code>{checkpoint.root}</code>,
                  'Signed by': <code>{checkpoint.key}</code>,
                }}
              />
            )}
            <OwnKeyField />
            <p className="row">
              <button
                type="button"
                className="button small"
                onClick={() => saveAs(`proof-${id}.json`, pretty(proof.data))}
              >
                <Download />
                Download the proof
              </button>
              <small>
                <code>annals verify</code> checks it offline.
              </small>
            </p>
          </div>
        </details>
      )}
    </Notice>
  );
}
