import './sign-in.css';
import type { ReactNode } from 'react';
import logo from '../shell/logo.svg';
import { CheckField, handleSubmit, TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import { signIn, useToken } from './token.ts';

/** A page with one centred card and no sidebar, which is shown until the user is signed in. */
export function StandalonePage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="standalone-page">
      <title>{title}</title>
      <div className="card stack">
        <img src={logo} alt="" width="36" height="36" />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function SignIn(): ReactNode {
  const { signOutReason } = useToken();
  return (
    <StandalonePage title="Sign in to Annals">
      <form className="stack" onSubmit={handleSubmit((form) => signIn(form.text('token'), form.has('staySignedIn')))}>
        <TextField
          label="Token"
          name="token"
          type="password"
          hint="An API key, a JWT, or the admin token from the data folder."
          required
          autoFocus
        />
        <CheckField name="staySignedIn" label="Stay signed in on this device" />
        {signOutReason && <Notice tone="bad">{signOutReason}</Notice>}
        <button type="submit" className="button primary">
          Sign in
        </button>
      </form>
    </StandalonePage>
  );
}
