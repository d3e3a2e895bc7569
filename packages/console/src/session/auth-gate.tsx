import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { createQueryClient, useGet } from '../api/queries.ts';
import { Shell } from '../shell/shell.tsx';
import { ErrorState, Loading } from '../ui/states.tsx';
import { MeContext } from './me.ts';
import { SignIn, StandalonePage } from './sign-in.tsx';
import { dropToken, useToken } from './token.ts';

function CallerProvider(): ReactNode {
  const me = useGet('/v1/me');
  if (me.data)
    return (
      <MeContext value={me.data}>
        <Shell />
      </MeContext>
    );
  if (!me.error) return <Loading lines={0} />;
  return (
    <StandalonePage title="Annals didn't answer">
      <ErrorState error={me.error} retry={me.refetch} />
      <button type="button" className="button" onClick={() => dropToken()}>
        Use another token
      </button>
    </StandalonePage>
  );
}

/** Gives each token its own query cache, so that data which one token read is never shown to the next. */
function Session(): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <CallerProvider />
    </QueryClientProvider>
  );
}

/** Shows the console if there is a token, and otherwise the sign-in form. */
export function AuthGate(): ReactNode {
  const { token } = useToken();
  if (!('rawJSON' in JSON))
    return (
      <StandalonePage title="This browser is too old">
        <p>It would round large numbers in events. Use Chrome 122, Firefox 135, Safari 18.4 or later.</p>
      </StandalonePage>
    );
  return token ? <Session key={token} /> : <SignIn />;
}
