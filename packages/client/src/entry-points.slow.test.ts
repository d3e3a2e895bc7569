import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };

const PEERS = { './nestjs': ['@nestjs/core'], './sqs': ['@aws-sdk/client-sqs'] };

/** The peers that this package's own files import, when the entry point is loaded. */
function peersLoadedBy(entry) {
  const script = `
    const named = new Set();
    require('node:module').registerHooks({ resolve(specifier, context, next) {
      if (!context.parentURL.includes('node_modules')) named.add(specifier);
      return next(specifier, context);
    } });
    import('@annals/client${entry.slice(1)}').then(() => console.log(JSON.stringify([...named])));`;
  const named = JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: import.meta.dirname }));
  return named.filter((name) => name in manifest.peerDependencies);
}

test.each(Object.keys(manifest.exports))('the entry point %s needs no peer but its own', (entry) => {
  expect(peersLoadedBy(entry)).toEqual(PEERS[entry] ?? []);
});
