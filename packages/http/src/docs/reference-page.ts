// The HTML page that starts Scalar, the API reference at `/docs`.
import { randomBytes } from 'node:crypto';

const SCALAR_OPTIONS = {
  // Each of these features would contact one of Scalar's servers, or link to one.
  withDefaultFonts: false,
  telemetry: false,
  proxyUrl: '',
  agent: { disabled: true },
  mcp: { disabled: true },
  hideClientButton: true,
  showDeveloperTools: 'never',
  // A token that the reader types in stays in memory, and is not written to the browser's storage.
  persistAuth: false,
  authentication: { preferredSecurityScheme: 'bearer' },
  operationTitleSource: 'path',
  documentDownloadType: 'direct',
};

/** The browser enforces that the page contacts no other origin, whatever a later version of Scalar tries. */
function buildContentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    // Scalar's editor and toasts inject styles that carry no nonce. Such a style still can't load anything.
    "style-src 'unsafe-inline'",
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/**
 * `root` is the relative URL of the API's root, as seen from the page. The browser resolves every address against it,
 * so the page works under any path prefix that a proxy adds.
 */
export function renderReferencePage(root: './' | '../'): { html: string; contentSecurityPolicy: string } {
  const nonce = randomBytes(16).toString('base64');
  const html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>Annals API</title>
  </head>
  <body>
    <noscript>This page needs JavaScript. The routes are also in <a href="${root}openapi.json">openapi.json</a>.</noscript>
    <div id="app"></div>
    <script nonce="${nonce}" src="${root}docs/script.js"></script>
    <script nonce="${nonce}">
      const root = new URL('${root}', location.href).href;
      Scalar.createApiReference('#app', {
        ...${JSON.stringify(SCALAR_OPTIONS)},
        url: root + 'openapi.json',
        servers: [{ url: root.slice(0, -1) }],
      });
    </script>
  </body>
</html>
`;
  return { html, contentSecurityPolicy: buildContentSecurityPolicy(nonce) };
}
