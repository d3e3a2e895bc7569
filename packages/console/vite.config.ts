import { defineConfig } from 'vite';

export default defineConfig({
  // Addresses are relative, so a proxy may put Annals under any path.
  base: './',
  build: {
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 1000,
    license: true,
    // "use client" means nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { host: '127.0.0.1', proxy: { '/v1': process.env.ANNALS_URL ?? 'http://127.0.0.1:8080' } },
});
