import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };

const PEERS = { './nestjs': ['@nestjs/core'], './sqs': ['@aws-sdk/client-sqs'] };

/** Loads the entry point in a new process, and returns the peer dependencies that the kit's own files import. */
function listLoadedPeers(entry) {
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

test.each(Object.keys(manifest.exports))('the entry point %s loads only its own peer dependencies', (entry) => {
  expect(listLoadedPeers(entry)).toEqual(PEERS[entry] ?? []);
});
