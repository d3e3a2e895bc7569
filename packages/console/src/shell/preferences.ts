import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'system' | 'light' | 'dark';
export type Zone = 'utc' | 'local';

interface Preferences {
  theme: Theme;
  zone: Zone;
  /** The public key that proofs are checked with, in place of the ones that the server names. */
  trustedKey: string;
}

export const usePreferences = create(
  persist((): Preferences => ({ theme: 'system', zone: 'local', trustedKey: '' }), { name: 'annals.preferences' }),
);

function applyTheme({ theme }: Preferences): void {
  document.documentElement.dataset.theme = theme;
}

applyTheme(usePreferences.getState());
usePreferences.subscribe(applyTheme);
