import { type ReactNode, useMemo } from 'react';
import { usePreferences } from '../shell/preferences.ts';
import { TextField } from '../ui/fields.tsx';
import { PUBLIC_KEY_PATTERN } from './check-proof.ts';

const parseKeys = (text: string): string[] => text.split(/\s+/).filter((word) => PUBLIC_KEY_PATTERN.test(word));

/**
 * Returns the keys to check proofs with. The user's own copies take precedence, because a dishonest server could supply
 * its own key.
 */
export function useTrustedKeys(serverKeys: readonly { key: string }[] | undefined): string[] | undefined {
  const { trustedKey } = usePreferences();
  return useMemo(
    () => (parseKeys(trustedKey).length > 0 ? parseKeys(trustedKey) : serverKeys?.map(({ key }) => key)),
    [trustedKey, serverKeys],
  );
}

export function OwnKeyField(): ReactNode {
  const { trustedKey } = usePreferences();
  const isInvalid = trustedKey.trim() !== '' && parseKeys(trustedKey).length === 0;
  return (
    <TextField
      label="Your own copy of the public key"
      hint={
        isInvalid
          ? "That is not a complete key, so the server's key is used."
          : 'If you paste one or more keys, this browser checks proofs with only those. Otherwise it uses the key from the server.'
      }
      aria-invalid={isInvalid}
      value={trustedKey}
      onChange={({ target }) => usePreferences.setState({ trustedKey: target.value })}
    />
  );
}
