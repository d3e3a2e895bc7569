import '@fontsource-variable/inter/wght.css';
import './ui/theme.css';
import './ui/controls.css';
import './ui/surfaces.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { HashRouter } from 'react-router';
import { Gate } from './session/gate.tsx';
import { followSignOutsInOtherTabs, takeTokenFromLink } from './session/token.ts';
import { ignoreRepeatedPresses } from './ui/repeated-presses.ts';

// Before the router listens, so that it never sees a token.
takeTokenFromLink();
window.addEventListener('popstate', takeTokenFromLink);
followSignOutsInOtherTabs();
ignoreRepeatedPresses();

// A view is in the fragment, which keeps what people search for out of proxies' logs of pages.
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <HashRouter>
      <Gate />
    </HashRouter>
  </StrictMode>,
);
