import { defineConfig } from 'vite';

export default defineConfig({
  // Addresses are relative, so a proxy may put Annals under any path.
  base: './',
  build: {
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 1000,
    // Not in a hidden folder, as it would be by default: it goes wherever the console does.
    license: { fileName: 'licenses.md' },
    // "use client" means nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { host: '127.0.0.1', proxy: { '/v1': process.env.ANNALS_URL ?? 'http://127.0.0.1:8080' } },
});
