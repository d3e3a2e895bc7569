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

/**
 * Returns the keys to check proofs with. The user's own copies take precedence, because a dishonest server could supply
 * its own key.
 */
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
          ? 'That is not a complete key, so the server's key is used.'
          : 'If you paste one or more keys, this browser checks proofs with only those. Otherwise it uses the key from the server.'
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
            ". The server's key differs from the one that you pasted, as it would after a key rotation."}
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
