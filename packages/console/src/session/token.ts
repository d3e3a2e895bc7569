import { create } from 'zustand';

const STORED_AS = 'annals.token';
/**
 * Each sign-out writes a new value under this key in `localStorage`, and each tab keeps the last value that it saw in
 * its `sessionStorage`. Unlike a broadcast message, this also reaches a tab that is asleep or on another site at the
 * time.
 */
const LAST_SIGN_OUT = 'annals.last-sign-out';

interface Session {
  token: string | null;
  /** Why the last token was dropped, or `null` if the user signed out. */
  refusal: string | null;
}

/** Removes this tab's token if any tab has signed out since this tab last checked. Returns whether that happened. */
function applyLastSignOut(): boolean {
  const last = localStorage.getItem(LAST_SIGN_OUT);
  if (last === null || last === sessionStorage.getItem(LAST_SIGN_OUT)) return false;
  sessionStorage.setItem(LAST_SIGN_OUT, last);
  sessionStorage.removeItem(STORED_AS);
  return true;
}

export const useToken = create<Session>(() => {
  applyLastSignOut();
  return { token: sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS), refusal: null };
});

function followSignOut(): void {
  if (applyLastSignOut()) useToken.setState({ token: null, refusal: null });
}

export function followSignOutsInOtherTabs(): void {
  for (const event of ['storage', 'pageshow', 'focus']) window.addEventListener(event, followSignOut);
}

/** Signs out every tab of this browser, whichever token it has. */
export function signOut(): void {
  localStorage.removeItem(STORED_AS);
  localStorage.setItem(LAST_SIGN_OUT, `${Date.now()} ${Math.random()}`);
  followSignOut();
}

/**
 * Removes this tab's token. A token that is saved on the device is removed only if it equals `token`, because another
 * tab may use it.
 */
function forget(token: string | null): void {
  sessionStorage.removeItem(STORED_AS);
  if (localStorage.getItem(STORED_AS) === token) localStorage.removeItem(STORED_AS);
}

/** Drops a token that doesn't work. Tabs that have other tokens stay signed in. */
export function dropToken(refusal: string | null = null): void {
  forget(useToken.getState().token);
  useToken.setState({ token: null, refusal });
}

/** The token lasts as long as the tab, unless `staySignedIn` saves it on the device. */
export function signIn(pasted: string, kept: boolean): void {
  const token = pasted.trim().replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(token)) {
    dropToken('That is not a token. A token has no spaces or accented letters');
    return;
  }
  // An earlier sign-out that this tab hasn't seen yet must not end the new session.
  applyLastSignOut();
  forget(token);
  (kept ? localStorage : sessionStorage).setItem(STORED_AS, token);
  useToken.setState({ token, refusal: null });
}

/** Signs in with the token in `#token=…`, and removes the token from the address bar and the tab's history. */
export function takeTokenFromLink(): void {
  if (!location.hash.startsWith('#token=')) return;
  // `URLSearchParams` would read a plus sign as a space, but here it is part of the token.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token') ?? '';
  history.replaceState(null, '', '#/');
  signIn(token, false);
}
