import { create } from 'zustand';

const TOKEN_STORAGE_KEY = 'annals.token';
/**
 * Each sign-out writes a new value under this key in `localStorage`, and each tab keeps the last value that it saw in
 * its `sessionStorage`. Unlike a broadcast message, this also reaches a tab that is asleep or on another site at the
 * time.
 */
const SIGN_OUT_STORAGE_KEY = 'annals.last-sign-out';

interface TokenState {
  token: string | null;
  /** Why the last token was dropped, or `null` if the user signed out. */
  signOutReason: string | null;
}

/** Removes this tab's token if any tab has signed out since this tab last checked. Returns whether that happened. */
function applyLastSignOut(): boolean {
  const last = localStorage.getItem(SIGN_OUT_STORAGE_KEY);
  if (last === null || last === sessionStorage.getItem(SIGN_OUT_STORAGE_KEY)) return false;
  sessionStorage.setItem(SIGN_OUT_STORAGE_KEY, last);
  sessionStorage.removeItem(TOKEN_STORAGE_KEY);
  return true;
}

export const useToken = create<TokenState>(() => {
  applyLastSignOut();
  return {
    token: sessionStorage.getItem(TOKEN_STORAGE_KEY) ?? localStorage.getItem(TOKEN_STORAGE_KEY),
    signOutReason: null,
  };
});

function followSignOut(): void {
  if (applyLastSignOut()) useToken.setState({ token: null, signOutReason: null });
}

export function followSignOutsInOtherTabs(): void {
  for (const event of ['storage', 'pageshow', 'focus']) window.addEventListener(event, followSignOut);
}

/** Signs out every tab of this browser, whichever token it has. */
export function signOut(): void {
  localStorage.removeItem(TOKEN_STORAGE_KEY);
  localStorage.setItem(SIGN_OUT_STORAGE_KEY, `${Date.now()} ${Math.random()}`);
  followSignOut();
}

/**
 * Removes this tab's token. A token that is saved on the device is removed only if it equals `token`, because another
 * tab may use it.
 */
function removeStoredToken(token: string | null): void {
  sessionStorage.removeItem(TOKEN_STORAGE_KEY);
  if (localStorage.getItem(TOKEN_STORAGE_KEY) === token) localStorage.removeItem(TOKEN_STORAGE_KEY);
}

/** Drops a token that doesn't work. Tabs that have other tokens stay signed in. */
export function dropToken(signOutReason: string | null = null): void {
  removeStoredToken(useToken.getState().token);
  useToken.setState({ token: null, signOutReason });
}

/** The token lasts as long as the tab, unless `staySignedIn` saves it on the device. */
export function signIn(pasted: string, staySignedIn: boolean): void {
  const token = pasted.trim().replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(token)) {
    dropToken('That is not a token. A token has no spaces or accented letters');
    return;
  }
  // An earlier sign-out that this tab hasn't seen yet must not end the new session.
  applyLastSignOut();
  removeStoredToken(token);
  (staySignedIn ? localStorage : sessionStorage).setItem(TOKEN_STORAGE_KEY, token);
  useToken.setState({ token, signOutReason: null });
}

/** Signs in with the token in `#token=…`, and removes the token from the address bar and the tab's history. */
export function takeTokenFromLink(): void {
  if (!location.hash.startsWith('#token=')) return;
  // `URLSearchParams` would read a plus sign as a space, but here it is part of the token.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token') ?? '';
  history.replaceState(null, '', '#/');
  signIn(token, false);
}
