import { defineConfig } from 'vite';

export default defineConfig({
  // URLs are relative, so that a proxy can serve Annals under any path.
  base: './',
  build: {
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 1000,
    // By default Vite writes the licences to a hidden folder, which a copy of the console could leave behind.
    license: { fileName: 'licenses.md' },
    // Some libraries have a "use client" directive, which has no effect without server components. Do not warn about
    // it.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { host: '127.0.0.1', proxy: { '/v1': process.env.ANNALS_URL ?? 'http://127.0.0.1:8080' } },
});
