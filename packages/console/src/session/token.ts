import { create } from 'zustand';

const STORED_AS = 'annals.token';

interface Session {
  token: string | null;
  /** Why the last one ended, unless its owner ended it. */
  refusal: string | null;
}

export const useToken = create<Session>(() => ({
  token: sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS),
  refusal: null,
}));

function forget(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORED_AS);
}

export function signOut(refusal: string | null = null): void {
  forget();
  useToken.setState({ token: null, refusal });
}

/** The token lasts as long as the tab, unless it is to be `kept`. */
export function signIn(pasted: string, kept: boolean): void {
  const token = pasted.trim().replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(token)) {
    signOut('That is not a token: one has no spaces or accents');
    return;
  }
  forget();
  (kept ? localStorage : sessionStorage).setItem(STORED_AS, token);
  useToken.setState({ token, refusal: null });
}

/** Signs in from `#token=…`, and takes that out of the address bar and the tab's history. */
export function takeTokenFromLink(): void {
  if (!location.hash.startsWith('#token=')) return;
  // In a fragment, a plus sign is no space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token') ?? '';
  history.replaceState(null, '', '#/');
  signIn(token, false);
}
